"""The flat wrapper, with messages that may come inside the dictionary of actions."""

from typing import Any

from .base import ByName, Stepped
from .flat import BlueFlatWrapper


class BlueEnterpriseWrapper(BlueFlatWrapper):
    def step(  # type: ignore[override]
        self, actions: ByName | None = None, messages: ByName | None = None
    ) -> Stepped:
        if actions and "actions" in actions:
            return super().step(actions["actions"], actions.get("messages", messages))
        return super().step(actions, messages)

    def reset(
        self, agent: Any = None, seed: Any = None, *_: Any, **__: Any
    ) -> tuple[ByName, ByName]:
        return super().reset(agent=agent, seed=seed)

    @property
    def long_observation_space(self) -> Any:
        return self._long_obs_space

    @property
    def short_observation_space(self) -> Any:
        return self._short_obs_space
