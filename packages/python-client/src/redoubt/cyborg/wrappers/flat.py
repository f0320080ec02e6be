"""The wrapper that gives each defender the simulator's flat vector."""

from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np
from gymnasium import spaces

from ..controller import MESSAGE_LENGTH, NUM_MESSAGES
from ..env import CybORG
from ..errors import refuse
from .base import ByName, Stepped
from .fixed_action import MAX_SERVER_HOSTS, MAX_USER_HOSTS, BlueFixedActionWrapper

NUM_SUBNETS = 9
NUM_HQ_SUBNETS = 3
MAX_HOSTS = MAX_USER_HOSTS + MAX_SERVER_HOSTS

_MISSIONS = ["Preplanning", "MissionA", "MissionB"]
_MESSAGE_CELLS = NUM_MESSAGES * MESSAGE_LENGTH


class BlueFlatWrapper(BlueFixedActionWrapper):
    def __init__(self, env: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(env, *args, **kwargs)
        self._short_obs_space, self._long_obs_space = self._get_init_obs_spaces()
        classes = type(self).__mro__
        is_next = classes[classes.index(BlueFlatWrapper) + 1] is BlueFixedActionWrapper
        self.__has_hooks = self.__overrides("observation_change") or not is_next
        for name in ("_get_procesess", "_get_connections", "_build_comms_policy_network"):
            if self.__overrides(name) and not self.__overrides("observation_change"):
                refuse(f"overriding {name} alone", "the simulator writes the flat observation")

    def __overrides(self, name: str) -> bool:
        return getattr(type(self), name) is not getattr(BlueFlatWrapper, name)

    def __is_plain(self) -> bool:
        """Whether nothing between the simulator and the flat vector looks at raw observations."""
        return type(self.env) is CybORG and not self.__has_hooks

    def reset(self, *args: Any, **kwargs: Any) -> tuple[ByName, ByName]:
        if args or not self.__is_plain():
            observations, info = super().reset(*args, **kwargs)
            return self.__flatten(observations), info
        controller = self.env.environment_controller
        controller.reset(kwargs.get("seed"))
        self._start_over()
        return self.__padded(controller.flat_observations()), self._mask_info()

    def step(  # type: ignore[override]
        self, actions: ByName | None = None, messages: ByName | None = None, **kwargs: Any
    ) -> Stepped:
        if not self.__is_plain():
            observations, rewards, terminated, truncated, info = super().step(
                actions=actions, messages=messages, **kwargs
            )
            return self.__flatten(observations), rewards, terminated, truncated, info
        controller, agents = self.env.environment_controller, self.possible_agents
        controller.step(
            self._to_action_objects(actions), messages=self._from_everyone(messages), **kwargs
        )
        for interface in controller.agent_interfaces.values():
            interface.count_read()
        return self._stepped(
            self.__padded(controller.flat_observations()),
            dict.fromkeys(agents, sum(controller.reward["Blue"].values())),
            dict.fromkeys(agents, controller.done),
        )

    def __flatten(self, observations: ByName) -> ByName:
        return {agent: self.observation_change(agent, raw) for agent, raw in observations.items()}

    def __padded(self, observations: ByName) -> ByName:
        if not self._pad_spaces:
            return observations
        rows = np.zeros((len(observations), *self._long_obs_space.shape), np.int64)
        for row, flat in zip(rows, observations.values(), strict=True):
            row[: len(flat)] = flat
        return dict(zip(observations, rows, strict=True))

    def observation_change(self, agent_name: str, observation: ByName) -> Any:
        flat = self.env.environment_controller.flat_observations()[agent_name]
        messages = observation.get("message")
        flat[-_MESSAGE_CELLS:] = 0 if messages is None else np.concatenate(messages)
        return self.__padded({agent_name: flat})[agent_name]

    def _get_init_obs_spaces(self) -> tuple[Any, Any]:
        def space_for(zones: int) -> spaces.MultiDiscrete:
            bits = zones * (3 * NUM_SUBNETS + 2 * MAX_HOSTS) + _MESSAGE_CELLS
            return spaces.MultiDiscrete([len(_MISSIONS)] + [2] * bits)

        short, long = space_for(1), space_for(NUM_HQ_SUBNETS)
        self._observation_space = {
            agent: long if self.is_padded or len(self.subnets(agent)) > 1 else short
            for agent in self.agents
        }
        return short, long

    def observation_space(self, agent_name: str) -> Any:
        return self._observation_space[agent_name]

    def observation_spaces(self) -> ByName:
        return {agent: self.observation_space(agent) for agent in self.possible_agents}

    @cached_property
    def comms_policies(self) -> dict[int, Any]:
        return self._build_comms_policy()

    @cached_property
    def policy(self) -> ByName:
        return {}

    def _build_comms_policy(self) -> dict[int, Any]:
        return dict(enumerate(map(self._build_comms_policy_network, _MISSIONS)))

    def _build_comms_policy_network(self, mission: str) -> Any:
        partners = self.env.environment_controller.state.may_talk_to
        phase = _MISSIONS.index(mission)
        graph = import_module("networkx").Graph
        return graph({zone: phases[phase] for zone, phases in partners.items()})

    def _get_procesess(self, state: Any, hostname: str) -> Any:
        return state.hosts[hostname].events.old_process_creation

    def _get_connections(self, state: Any, hostname: str) -> Any:
        return state.hosts[hostname].events.old_network_connections
