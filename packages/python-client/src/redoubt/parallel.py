"""One episode at a time, with PettingZoo's parallel API."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import NDArray

from .batch import Batch, Seed
from .decisions import checked_message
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


class ParallelEnv(_Base):
    """Every agent gets the team's reward. Observations and masks are copies, and yours to keep."""

    metadata: dict[str, Any] = {"name": "redoubt_v1", "render_modes": []}
    render_mode = None

    def __init__(
        self,
        scenario: str | os.PathLike[str] | None = None,
        red: str | None = None,
        wrappers: Sequence[str] = (),
        seed: Seed = 0,
    ) -> None:
        self._batch = batch = Batch(1, scenario, red, wrappers, seed)
        specs = batch.agent_specs
        self.possible_agents = list(batch.agents)
        self.agents: list[str] = []
        self.observation_spaces = {
            name: array_space(spec.declared["observation"]) for name, spec in specs.items()
        }
        self.action_spaces = {name: action_space(spec) for name, spec in specs.items()}
        self.state_space = array_space(batch.spec["state"])
        self.state_fields: dict[str, Any] = batch.spec["state"]["fields"]
        self._views = [
            (
                name,
                batch.observations[name][0],
                self.observation_spaces[name].dtype,
                batch.masks[name][0],
            )
            for name in batch.agents
        ]

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: Seed | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Starts the seed's next episode, or `options["episode"]`. A new seed starts from 0."""
        self._batch.reset(seed, episode=(options or {}).get("episode"))
        self.agents = list(self.possible_agents)
        return self._observe()

    def step(
        self, actions: Mapping[str, Any], messages: Mapping[str, Any] | None = None
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        batch, agents = self._batch, self.agents
        if not agents:
            raise RedoubtError("no episode is running; call reset() first")
        if messages:
            specs = batch.agent_specs
            messages = {name: checked_message(specs[name], sent) for name, sent in messages.items()}
        batch.step(actions, messages)
        if not batch.live[0]:
            self.agents = []
        observations, infos = self._observe()
        return (
            observations,
            dict.fromkeys(agents, batch.rewards.item()),
            dict.fromkeys(agents, batch.terminated.item()),
            dict.fromkeys(agents, batch.truncated.item()),
            infos,
        )

    def state(self) -> NDArray[np.float32]:
        """The true state, laid out as `state_fields`. No scored agent can see it."""
        return self._batch.state().reshape(self.state_space.shape or -1)

    def figures(self) -> dict[str, float]:
        """The episode's figures so far: its score, the score's parts, and counts of events."""
        return {name: values.item() for name, values in self._batch.figures().items()}

    def layout(self, agent: str) -> dict[str, Any]:
        return self._batch.layout(agent)

    def action_labels(self, agent: str) -> list[str]:
        return self._batch.action_labels(agent)

    def close(self) -> None:
        self._batch.close()

    def _observe(self) -> tuple[Observations, Infos]:
        idle, own_rewards = self._batch.idle, self._batch.own_rewards
        observations, infos = {}, {}
        for name, observation, dtype, mask in self._views:
            observations[name] = observation.astype(dtype)
            infos[name] = {
                "action_mask": mask.copy(),
                "idle": idle[name].item(),
                "own_reward": own_rewards[name].item(),
            }
        return observations, infos
