"""The wrapper for RLlib. Ray takes seconds to import, so only its users load this."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .base import ByName, Stepped
from .enterprise import BlueEnterpriseWrapper
from .flat import BlueFlatWrapper

_MultiAgentEnv: Any = object
if find_spec("ray"):
    _MultiAgentEnv = import_module("ray.rllib.env.multi_agent_env").MultiAgentEnv


class EnterpriseMAE(BlueEnterpriseWrapper, _MultiAgentEnv):  # type: ignore[misc]
    def step(  # type: ignore[override]
        self, action_dict: ByName | None = None, messages: ByName | None = None
    ) -> Stepped:
        observations, rewards, terminated, truncated, info = BlueFlatWrapper.step(
            self, action_dict, messages
        )
        terminated["__all__"] = False
        truncated["__all__"] = self.env.environment_controller.determine_done()
        return observations, rewards, terminated, truncated, info
