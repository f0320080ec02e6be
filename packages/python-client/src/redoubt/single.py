"""One agent in one episode at a time, as Gymnasium environments."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .batch import Scenario, Seed, Snapshot, Teammates
from .episode import RENDER_MODES, OneEpisode
from .protocol import RedoubtError
from .spaces import action_space, box_space

_NO_STEP_LIMIT = 2**31 - 1
Info = dict[str, Any]


class Env(OneEpisode, gymnasium.Env[NDArray[Any], ArrayLike]):
    """An attack graph, a coverage target, or one defender with bundles as its teammates.

    Observations and masks are copies, to keep.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 10}

    def __init__(
        self,
        scenario: Scenario | None = None,
        defender: str | None = None,
        wrappers: str | Sequence[str] = (),
        seed: Seed | None = None,
        max_steps: int | None = None,
        *,
        red: str | None = None,
        side: str | None = None,
        blue: str | None = None,
        attacker: str | None = None,
        agent: str | None = None,
        teammates: Teammates | None = None,
        trust: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if scenario is None and side is None:
            scenario = "chain-10"
        seats: dict[str, Any] = {"agent": agent, "teammates": teammates, "trust": trust}
        seats |= {"side": side, "blue": blue or attacker}
        batch = self._open(
            render_mode, scenario, red or defender, wrappers, seed, max_steps, **seats
        )
        if len(batch.agents) > 1:
            batch.close()
            raise RedoubtError(
                "this scenario has several agents; play them all with redoubt.ParallelEnv,"
                ' or give the others a bundle, as with teammates="sentinel"'
            )
        self.agent = batch.agents[0]
        self.layout = batch.layout(self.agent)
        self.observation_space = box_space(batch.spec_of(self.agent).declared["observation"])
        self.action_space = action_space(batch.spec_of(self.agent))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], Info]:
        """Starts the seed's next episode, or `options["episode"]`. A new seed starts from 0."""
        super().reset(seed=seed)
        self._reset(seed, options)
        return self._observation(), self._info()

    def restore(self, snapshot: Snapshot, seed: Seed | None = None) -> tuple[NDArray[Any], Info]:
        """Goes back to the snapshot. With a `seed`, all that follows is drawn from that seed."""
        self._batch.restore(snapshot, seed)
        return self._observation(), self._info()

    def step(self, action: ArrayLike) -> tuple[NDArray[Any], float, bool, bool, Info]:
        batch = self._batch
        if not batch.live[0]:
            raise RedoubtError("no episode is running; call reset() first")
        action, shape = np.asarray(action), self.action_space.shape
        if action.shape != shape:
            wanted = f"a list of {shape[0]} numbers" if shape else "one number"
            raise ValueError(f"the action must be {wanted}")
        _, rewards, terminated, truncated = batch.step({self.agent: action})
        if self.render_mode == "human":
            self.render()
        flags = terminated.item(), truncated.item()
        return self._observation(), rewards.item(), *flags, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """The choices that are open now, as sb3-contrib's `MaskablePPO` reads them."""
        batch, agent = self._batch, self.agent
        return np.asarray(
            batch.agent_specs[agent].choices(batch.masks[agent], batch.idle[agent])[0]
        )

    def action_labels(self) -> list[str]:
        return self._batch.action_labels(self.agent)

    def _observation(self) -> NDArray[Any]:
        return np.asarray(self._batch.observations[self.agent][0].copy())

    def _info(self) -> Info:
        batch, agent = self._batch, self.agent
        spec, mask = batch.agent_specs[agent], batch.masks[agent][0].copy()
        if not spec.is_discrete:
            return {"action_mask": spec.split_mask(mask), "sample_mask": spec.sample_mask(mask)}
        return {
            "action_mask": mask,
            "sample_mask": mask,
            "idle": batch.idle[agent].item(),
            "own_reward": batch.own_rewards[agent].item(),
        }


class CoverageEnv(Env):
    """With gym_fuzz1ng's `info` and `step_raw`. It has no step limit, and goes on after `done`."""

    def __init__(
        self, scenario: Scenario = "FuzzSimpleBits-v0", *, render_mode: str | None = None
    ) -> None:
        super().__init__(scenario, max_steps=_NO_STEP_LIMIT, render_mode=render_mode)
        self.eof: int = self.layout["eof"]
        self.dict_size: int = self.layout["dictSize"]
        self.input_size: int = self.layout["inputSize"]
        self._scenario = scenario
        self._spare: CoverageEnv | None = None

    def step_raw(self, action: ArrayLike) -> Info:
        """Runs an action, and leaves the episode as it is."""
        self._spare = self._spare or CoverageEnv(self._scenario)
        self._spare.reset()
        observation, *_, info = self._spare.step(action)
        del info["total_coverage"], info["sample_mask"]
        return {**info, "observation": observation}

    def close(self) -> None:
        super().close()
        if self._spare:
            self._spare.close()

    def _info(self) -> Info:
        details = self.details()
        return {
            "status": details["status"],
            "input_data": bytes.fromhex(details["input"]),
            "step_coverage": details["step"],
            "total_coverage": details["total"],
            "sample_mask": tuple(np.ones((self.input_size, self.dict_size), np.int8)),
        }
