"""The wrapper that passes everything through."""

from typing import Any

ByName = dict[str, Any]
Stepped = tuple[ByName, ByName, ByName, ByName, ByName]


class BaseWrapper:
    def __init__(self, env: Any = None) -> None:
        self.env = env
        self.agents: list[str] = [] if env is None else env.agents

    def step(self, agent: Any = None, action: Any = None, messages: Any = None) -> Any:
        return self._changed(agent, self.env.step(agent, action))

    def reset(self, agent: Any = None, seed: Any = None) -> Any:
        return self._changed(agent, self.env.reset(agent, seed))

    def _changed(self, agent: str, result: Any) -> Any:
        result.observation = self.observation_change(agent, result.observation)
        result.action_space = self.action_space_change(result.action_space)
        return result

    def observation_change(self, agent: str, observation: Any, /) -> Any:
        return observation

    def action_space_change(self, action_space: Any) -> Any:
        return action_space

    def get_action_space(self, agent: str) -> Any:
        return self.action_space_change(self.env.get_action_space(agent))

    def get_observation(self, agent: str) -> Any:
        return self.observation_change(agent, self.env.get_observation(agent))

    def get_last_action(self, agent: str) -> Any:
        return self.env.get_last_action(agent)

    def get_message_space(self, agent: str) -> Any:
        return self.env.get_message_space(agent)

    def set_seed(self, seed: int) -> None:
        self.env.set_seed(seed)

    def get_attr(self, attribute: str) -> Any:
        return (
            getattr(self, attribute) if hasattr(self, attribute) else self.env.get_attr(attribute)
        )

    def render(self, mode: str) -> Any:
        return self.env.render(mode)

    @property
    def active_agents(self) -> Any:
        return self.env.active_agents

    @property
    def unwrapped(self) -> Any:
        return self.env.unwrapped
