"""CybORG's wrappers for blue. Entries subclass them, so their private names are kept too."""

from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np
from gymnasium import spaces

from .actions import BLUE_ACTIONS, Action, HostAction, Monitor, Sleep, ZoneAction
from .controller import EMPTY_MESSAGE, MESSAGE_LENGTH
from .env import CybORG
from .errors import refuse
from .randomness import new_seed
from .scenario import EnterpriseScenarioGenerator

SUBNET_USER_FORMAT = "{subnet}_user_host_{host}"
SUBNET_SERVER_FORMAT = "{subnet}_server_host_{host}"
SUBNET_ROUTER_FORMAT = "{subnet}_router"
NUM_MESSAGES = 4
NUM_SUBNETS = 9
NUM_HQ_SUBNETS = 3
MAX_USER_HOSTS = EnterpriseScenarioGenerator.MAX_USER_HOSTS
MAX_SERVER_HOSTS = EnterpriseScenarioGenerator.MAX_SERVER_HOSTS
MAX_HOSTS = MAX_USER_HOSTS + MAX_SERVER_HOSTS

_MISSIONS = ["Preplanning", "MissionA", "MissionB"]
_MESSAGE_CELLS = NUM_MESSAGES * MESSAGE_LENGTH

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


class BlueFixedActionWrapper(BaseWrapper):
    def __init__(self, env: Any, pad_spaces: bool = False, *_: Any, **__: Any) -> None:
        super().__init__(env)
        self.agents = self.possible_agents = [agent for agent in env.agents if "blue" in agent]
        self._pad_spaces = pad_spaces
        self._max_act_space_size = 0
        self._agent_metadata: ByName = {}
        self._action_space: ByName = {}
        self.__spaces: ByName = {}
        for agent in self.agents:
            self._create_hardcoded_metadata(agent)
        self._start_over()

    def reset(self, *args: Any, **kwargs: Any) -> tuple[ByName, ByName]:
        self.env.reset(*args, **kwargs)
        self._start_over()
        return {agent: self.env.get_observation(agent) for agent in self.agents}, self._mask_info()

    def step(  # type: ignore[override]
        self, actions: ByName | None = None, messages: ByName | None = None, **kwargs: Any
    ) -> Stepped:
        chosen, posted = self._to_action_objects(actions), self._from_everyone(messages)
        observations, rewards, dones, _ = self.env.parallel_step(chosen, messages=posted, **kwargs)
        totals = {agent: sum(parts.values()) for agent, parts in rewards.items()}
        return self._stepped(dict(observations), totals, dict(dones))

    def _to_action_objects(self, actions: ByName | None) -> ByName:
        lists = self._action_space
        return {
            agent: action if isinstance(action, Action) else lists[agent]["actions"][action]
            for agent, action in (actions or {}).items()
        }

    def _from_everyone(self, messages: ByName | None) -> ByName:
        agents = self.possible_agents
        if not messages:
            return dict.fromkeys(agents, EMPTY_MESSAGE)
        return {agent: messages.get(agent, EMPTY_MESSAGE).astype(bool) for agent in agents}

    def _stepped(self, observations: ByName, rewards: ByName, dones: ByName) -> Stepped:
        self.agents = [agent for agent, done in dones.items() if not done]
        return observations, rewards, dones, dones.copy(), self._mask_info()

    def _mask_info(self) -> ByName:
        return {agent: {"action_mask": own["mask"]} for agent, own in self._action_space.items()}

    def _start_over(self) -> None:
        self.agents = self.possible_agents
        for agent in self.agents:
            self._populate_action_space(agent)
        self._apply_padding()

    def _create_hardcoded_metadata(self, agent_name: str) -> None:
        subnets = self.env.environment_controller.state.scenario.agents[agent_name].allowed_subnets
        kinds = (
            (SUBNET_ROUTER_FORMAT, 1),
            (SUBNET_SERVER_FORMAT, MAX_SERVER_HOSTS),
            (SUBNET_USER_FORMAT, MAX_USER_HOSTS),
        )
        hosts = [
            name.format(subnet=subnet, host=number)
            for subnet in subnets
            for name, count in kinds
            for number in range(count)
        ]
        self._agent_metadata[agent_name] = {"hosts": sorted(hosts), "subnets": sorted(subnets)}

    def _populate_action_space(self, agent_name: str) -> None:
        state, own = self.env.environment_controller.state, self._agent_metadata[agent_name]
        cidrs = {zone.value: str(cidr) for zone, cidr in sorted(state.subnet_name_to_cidr.items())}
        hosts = [host for host in own["hosts"] if "router" not in host]
        rows: list[tuple[Action, str, bool]] = []
        for kind in BLUE_ACTIONS.values():
            verb = kind.__name__
            if issubclass(kind, HostAction):
                rows += [
                    (kind(0, agent_name, host), f"{verb} {host}", True)
                    if host in state.hosts
                    else (Sleep(), f"[Invalid] {verb} {host}", False)
                    for host in hosts
                ]
            elif issubclass(kind, ZoneAction):
                rows += [
                    (
                        kind(0, agent_name, other, zone),
                        f"{verb} {zone} ({cidrs[zone]}) <- {other} ({cidrs[other]})",
                        True,
                    )
                    for zone in own["subnets"]
                    for other in cidrs
                    if other != zone
                ]
            else:
                rows.append((Monitor(0, agent_name) if kind is Monitor else Sleep(), verb, True))
        columns = map(list, zip(*rows, strict=True))
        self._action_space[agent_name] = dict(
            zip(("actions", "labels", "mask"), columns, strict=True)
        )
        self._max_act_space_size = max(self._max_act_space_size, len(rows))

    def _apply_padding(self) -> None:
        for own in self._action_space.values() if self._pad_spaces else ():
            missing = self._max_act_space_size - len(own["actions"])
            own["actions"] += [Sleep()] * missing
            own["labels"] += ["[Padding] Sleep"] * missing
            own["mask"] += [False] * missing

    def get_action_space(self, agent: str) -> Any:
        return self._action_space[agent]

    def hosts(self, agent_name: str) -> Any:
        return self._agent_metadata[agent_name]["hosts"]

    def subnets(self, agent_name: str) -> Any:
        return self._agent_metadata[agent_name]["subnets"]

    def action_mask(self, agent_name: str) -> Any:
        return self._action_space[agent_name]["mask"]

    def action_labels(self, agent_name: str) -> Any:
        return self._action_space[agent_name]["labels"]

    def actions(self, agent_name: str) -> Any:
        return self._action_space[agent_name]["actions"]

    @property
    def is_padded(self) -> bool:
        return self._pad_spaces

    def action_space(self, agent_name: str) -> Any:
        if agent_name not in self.__spaces:
            size = len(self._action_space[agent_name]["actions"])
            self.__spaces[agent_name] = spaces.Discrete(size, seed=new_seed())
        return self.__spaces[agent_name]

    def action_spaces(self) -> ByName:
        return {agent: self.action_space(agent) for agent in self.possible_agents}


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
