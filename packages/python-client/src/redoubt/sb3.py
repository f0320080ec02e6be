"""A batch as a vector environment of Stable-Baselines3, which has an API of its own for that."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common import vec_env

from .vector import VectorEnv


class VecEnv(vec_env.VecEnv):
    """It takes the arguments of `redoubt.VectorEnv`, and has `action_masks` for `MaskablePPO`."""

    def __init__(self, num_envs: int, *args: Any, **options: Any) -> None:
        self.env = env = VectorEnv(num_envs, *args, autoreset_mode="SameStep", **options)
        super().__init__(num_envs, env.single_observation_space, env.single_action_space)
        self._lengths = np.zeros(num_envs, int)

    def reset(self) -> NDArray[Any]:
        observations, _ = self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        self._lengths[:] = 0
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> Any:
        observations, rewards, terminated, truncated, last = self.env.step(self._actions)
        ended = terminated | truncated
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(ended):
            score = last["final_info"]["figures"]["score"][row]
            infos[row] = {
                "terminal_observation": last["final_obs"][row],
                "TimeLimit.truncated": not terminated[row],
                # What a Monitor would add, for the log's ep_rew_mean.
                "episode": {"r": score, "l": self._lengths[row]},
            }
        self._lengths[ended] = 0
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.env.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **options: Any) -> Any:
        """Calls a method that returns a row for each environment, such as `action_masks`."""
        rows = getattr(self.env, method_name)(*args, **options)
        return [rows[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
