"""The arenas that have one agent, as Gymnasium environments."""

import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .batch import Batch, Seed
from .protocol import RedoubtError
from .spaces import action_space, array_space

Scenario = str | os.PathLike[str]
_NO_STEP_LIMIT = 2**31 - 1


class Env(gymnasium.Env[NDArray[Any], ArrayLike]):
    """An attack graph or a coverage target. Observations and masks are copies, to keep."""

    def __init__(
        self,
        scenario: Scenario = "chain-10",
        defender: str | None = None,
        wrappers: Sequence[str] = (),
        seed: Seed = 0,
        max_steps: int | None = None,
    ) -> None:
        self._batch = batch = Batch(1, scenario, defender, wrappers, seed, max_steps)
        if len(batch.agents) > 1:
            batch.close()
            raise RedoubtError(f"{scenario} has several agents; use redoubt.ParallelEnv")
        self._agent = agent = batch.agents[0]
        self._spec = spec = batch.agent_specs[agent]
        self.layout = batch.layout(agent)
        self.observation_space = array_space(spec.declared["observation"])
        self.action_space = action_space(spec)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Starts the seed's next episode, or `options["episode"]`. A new seed starts from 0."""
        super().reset(seed=seed)
        self._batch.reset(seed, episode=(options or {}).get("episode"))
        return self._batch.observations[self._agent][0].copy(), self._info()

    def step(self, action: ArrayLike) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        if not self._batch.live[0]:
            raise RedoubtError("no episode is running; call reset() first")
        parts = len(self._spec.sizes)
        if np.shape(action) != (parts,):
            raise ValueError(f"the action must be a list of {parts} numbers")
        observations, rewards, terminated, truncated = self._batch.step({self._agent: action})
        observation = observations[self._agent][0].copy()
        return observation, rewards.item(), terminated.item(), truncated.item(), self._info()

    def details(self) -> dict[str, Any]:
        """What the arena can tell beside its figures. No scored agent can see it."""
        return self._batch.details()[0]

    def state(self) -> NDArray[np.float32]:
        return np.asarray(self._batch.state()[0])

    def figures(self) -> dict[str, float]:
        return {name: values.item() for name, values in self._batch.figures().items()}

    def close(self) -> None:
        self._batch.close()

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._spec.split_mask(self._batch.masks[self._agent][0].copy())}


class CoverageEnv(Env):
    """With gym_fuzz1ng's `info` and `step_raw`. It has no step limit, and goes on after `done`."""

    def __init__(self, scenario: Scenario = "FuzzSimpleBits-v0") -> None:
        super().__init__(scenario, max_steps=_NO_STEP_LIMIT)
        self.eof: int = self.layout["eof"]
        self.dict_size: int = self.layout["dictSize"]
        self.input_size: int = self.layout["inputSize"]
        self._scenario = scenario
        self._spare: CoverageEnv | None = None

    def step_raw(self, action: ArrayLike) -> dict[str, Any]:
        """Runs an action, and leaves the episode as it is."""
        self._spare = self._spare or CoverageEnv(self._scenario)
        self._spare.reset()
        observation, *_, info = self._spare.step(action)
        del info["total_coverage"]
        return {**info, "observation": observation}

    def close(self) -> None:
        super().close()
        if self._spare:
            self._spare.close()

    def _info(self) -> dict[str, Any]:
        details = self.details()
        return {
            "status": details["status"],
            "input_data": bytes.fromhex(details["input"]),
            "step_coverage": details["step"],
            "total_coverage": details["total"],
        }
