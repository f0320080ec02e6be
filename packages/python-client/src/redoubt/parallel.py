"""One episode at a time, with PettingZoo's parallel API."""

import struct
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import NDArray

from .batch import Bundle, Scenario, Seed, Snapshot, Teammates
from .decisions import checked_message
from .episode import RENDER_MODES, OneEpisode
from .protocol import RedoubtError
from .spaces import action_space, array_space

_Base = object
if not TYPE_CHECKING:
    try:
        # PettingZoo is not needed, but its wrappers insist on its base class.
        from pettingzoo import ParallelEnv as _Base
    except ImportError:
        pass

Observations = dict[str, NDArray[Any]]
Infos = dict[str, dict[str, Any]]
Step = tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]


def _slices(arrays: Mapping[str, NDArray[Any]]) -> list[slice]:
    ends = accumulate((array.size for array in arrays.values()), initial=0)
    return [slice(*pair) for pair in pairwise(ends)]


class ParallelEnv(OneEpisode, _Base):
    """Every agent gets its side's reward. Observations and masks are copies, and yours to keep."""

    metadata: dict[str, Any] = {
        "name": "redoubt_v1",
        "render_modes": RENDER_MODES,
        "is_parallelizable": True,
    }

    def __init__(
        self,
        scenario: Scenario | None = None,
        red: Bundle | None = None,
        wrappers: str | Sequence[str] = (),
        seed: Seed | None = None,
        max_steps: int | None = None,
        *,
        side: str | None = None,
        blue: Bundle | None = None,
        teammates: Teammates | None = None,
        trust: bool = False,
        render_mode: str | None = None,
    ) -> None:
        seats = {"side": side, "blue": blue, "teammates": teammates, "trust": trust}
        batch = self._open(render_mode, scenario, red, wrappers, seed, max_steps, **seats)
        specs = batch.agent_specs
        self.possible_agents = list(batch.agents)
        self.agents: list[str] = []
        self.observation_spaces = {
            name: array_space(spec.declared["observation"]) for name, spec in specs.items()
        }
        self.action_spaces = {name: action_space(spec) for name, spec in specs.items()}
        self.state_space = array_space(batch.spec["state"])
        self.state_fields: dict[str, Any] = batch.spec["state"]["fields"]

        team, sides = len(specs), batch.spec["sides"]
        first = len(sides)
        self._dtype = self.observation_spaces[batch.agents[0]].dtype
        self._is_plain = all(spec.is_discrete and spec.has_fixed_mask for spec in specs.values())
        self._feedback_format = f"<{first + team}d{team + 2}?"
        # Where each agent's parts lie: its observation, its mask, its rewards and its idle flag.
        self._places = list(
            zip(
                batch.agents,
                _slices(batch.observations),
                _slices(batch.masks),
                [index for index, each in enumerate(sides) for _ in range(each["agents"])],
                range(first, first + team),
                range(first + team, first + 2 * team),
                strict=True,
            )
        )

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: Seed | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Starts the seed's next episode, or `options["episode"]`. A new seed starts from 0."""
        self._reset(seed, options)
        return self._resume()

    def restore(self, snapshot: Snapshot, seed: Seed | None = None) -> tuple[Observations, Infos]:
        """Goes back to the snapshot. With a `seed`, all that follows is drawn from that seed."""
        self._batch.restore(snapshot, seed)
        return self._resume()

    def step(self, actions: Mapping[str, Any], messages: Mapping[str, Any] | None = None) -> Step:
        batch = self._batch
        if not self.agents:
            raise RedoubtError("no episode is running; call reset() first")
        if messages:
            messages = {a: checked_message(batch.spec_of(a), sent) for a, sent in messages.items()}
        cells, step = batch._advance(actions, messages, self._blank_step)
        if self.render_mode == "human":
            self.render()
        return self._fill(cells, step)

    def layout(self, agent: str) -> dict[str, Any]:
        return self._batch.layout(agent)

    def action_labels(self, agent: str) -> list[str]:
        return self._batch.action_labels(agent)

    def _resume(self) -> tuple[Observations, Infos]:
        self.agents = list(self.possible_agents)
        observations, *_, infos = self._fill(*self._blank_step())
        return observations, infos

    def _blank_step(self) -> tuple[NDArray[Any], Step]:
        """What a step returns, with its observations end to end, before anything is known of it."""
        # Each call of numpy costs as much as the tick did, so the team's arrays are made whole.
        shown, masks = self._batch._joined
        cells, masks = np.empty(shown.size, self._dtype), masks.copy()
        observations, infos = {}, {}
        for name, observation, mask, _, _, _ in self._places:
            observations[name] = cells[observation]
            infos[name] = {"action_mask": masks[mask], "idle": False, "own_reward": 0.0}
        running = dict.fromkeys(observations, False)
        return cells, (observations, dict.fromkeys(running, 0.0), running, running.copy(), infos)

    def _fill(self, cells: NDArray[Any], step: Step) -> Step:
        batch = self._batch
        observations, rewards, terminations, truncations, infos = step
        cells[...] = batch._joined[0]
        feedback = struct.unpack(self._feedback_format, batch._feedback.buffer)
        is_terminated, is_truncated = feedback[-2], feedback[-1]
        for name, _, _, reward, own_reward, idle in self._places:
            rewards[name] = feedback[reward]
            info = infos[name]
            info["idle"], info["own_reward"] = feedback[idle], feedback[own_reward]
        if not self._is_plain:
            for name, spec in batch.agent_specs.items():
                observations[name] = observations[name].reshape(spec.observations(1)[1][1:])
                infos[name]["action_mask"] = spec.sample_mask(batch.masks[name][0])
        # PettingZoo has no episode go on past its end, as a coverage one can.
        if is_terminated or is_truncated:
            for name in observations:
                terminations[name], truncations[name] = is_terminated, is_truncated
            self.agents = []
        return step
