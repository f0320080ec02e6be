"""CybORG's agent classes."""

from inspect import signature
from typing import Any, NoReturn

import numpy as np

from .actions import Action, AllowTrafficZone, BlockTrafficZone, Monitor, Sleep
from .errors import refuse
from .randomness import new_seed


class BaseAgent:
    def __init__(self, name: str | None, np_random: np.random.Generator | None = None) -> None:
        self.name = name
        self.np_random = np.random.default_rng(new_seed()) if np_random is None else np_random

    def get_action(self, observation: Any, action_space: Any) -> Any:
        raise NotImplementedError

    def train(self, results: Any) -> None:
        raise NotImplementedError

    def end_episode(self) -> None:
        raise NotImplementedError

    def set_initial_values(self, action_space: Any, observation: Any) -> None:
        raise NotImplementedError

    def __repr__(self) -> str:
        return type(self).__name__


class _Untrained(BaseAgent):
    def train(self, results: Any) -> None:
        pass

    def end_episode(self) -> None:
        pass

    def set_initial_values(self, action_space: Any, observation: Any) -> None:
        pass


class ConstantAgent(_Untrained):
    def __init__(self, action: Action, name: str | None = None) -> None:
        super().__init__(name)
        self.action = action

    def get_action(self, observation: Any, action_space: Any) -> Any:
        return self.action


class SleepAgent(ConstantAgent):
    def __init__(self, name: str | None = None, **_: Any) -> None:
        super().__init__(Sleep(), name)


class MonitorAgent(ConstantAgent):
    def __init__(self) -> None:
        super().__init__(Monitor(session=0, agent="Blue"))


class RandomAgent(_Untrained):
    def __init__(
        self,
        name: str | None = None,
        test_action: Any = None,
        epsilon: float = 1.0,
        np_random: np.random.Generator | None = None,
    ) -> None:
        super().__init__(name, np_random)
        self.test_action, self.epsilon = test_action, epsilon
        self.excluded_actions: list[type] = []

    def get_action(self, observation: Any, action_space: Any) -> Any:
        if self.test_action is not None and self.np_random.random() >= self.epsilon:
            return self.test_action
        if not isinstance(action_space, dict):
            return action_space.sample()
        kind = self._pick(action_space["action"], self.excluded_actions)
        return kind(**{name: self._pick(action_space[name]) for name in signature(kind).parameters})

    def _pick(self, known: dict[Any, bool], excluded: Any = ()) -> Any:
        options = [each for each, is_known in known.items() if is_known and each not in excluded]
        return options[self.np_random.integers(len(options))]


class cc4BlueRandomAgent(RandomAgent):
    def __init__(
        self, name: str | None = None, np_random: np.random.Generator | None = None
    ) -> None:
        super().__init__(name, np_random=np_random)
        self.excluded_actions = [BlockTrafficZone, AllowTrafficZone]


class _Script(BaseAgent):
    """Names a player that runs inside the simulator."""

    def __init__(self, *_: Any, **__: Any) -> NoReturn:
        refuse(f"an instance of {type(self).__name__}", "give its class to the scenario generator")


class EnterpriseGreenAgent(_Script):
    pass


class FiniteStateRedAgent(_Script):
    pass


class DiscoveryFSRed(FiniteStateRedAgent):
    pass


class RandomSelectRedAgent(_Script):
    pass
