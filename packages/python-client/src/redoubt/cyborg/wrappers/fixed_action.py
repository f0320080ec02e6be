"""The wrapper that numbers each defender's actions, alike in every episode."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from gymnasium import spaces

from ..actions import BLUE_ACTIONS, Action, HostAction, Monitor, Sleep, ZoneAction
from ..controller import EMPTY_MESSAGE
from ..randomness import new_seed
from ..scenario import EnterpriseScenarioGenerator
from ..state import State
from .base import BaseWrapper, ByName, Stepped

SUBNET_USER_FORMAT = "{subnet}_user_host_{host}"
SUBNET_SERVER_FORMAT = "{subnet}_server_host_{host}"
SUBNET_ROUTER_FORMAT = "{subnet}_router"
MAX_USER_HOSTS = EnterpriseScenarioGenerator.MAX_USER_HOSTS
MAX_SERVER_HOSTS = EnterpriseScenarioGenerator.MAX_SERVER_HOSTS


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
        menu = _menu(agent_name, state, own["hosts"], own["subnets"])
        actions, labels, mask = map(list, zip(*menu, strict=True))
        self._action_space[agent_name] = {"actions": actions, "labels": labels, "mask": mask}
        self._max_act_space_size = max(self._max_act_space_size, len(actions))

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


def _menu(
    agent: str, state: State, hosts: list[str], zones: list[str]
) -> Iterator[tuple[Action, str, bool]]:
    """Each of a defender's actions in order, with its label and whether it is valid."""
    cidrs = {zone.value: str(cidr) for zone, cidr in sorted(state.subnet_name_to_cidr.items())}
    targets = [host for host in hosts if "router" not in host]
    pairs = [(zone, other) for zone, other in product(zones, cidrs) if other != zone]
    for kind in BLUE_ACTIONS.values():
        verb = kind.__name__
        if issubclass(kind, HostAction):
            for host in targets:
                if host in state.hosts:
                    yield kind(0, agent, host), f"{verb} {host}", True
                else:
                    yield Sleep(), f"[Invalid] {verb} {host}", False
        elif issubclass(kind, ZoneAction):
            for zone, other in pairs:
                label = f"{verb} {zone} ({cidrs[zone]}) <- {other} ({cidrs[other]})"
                yield kind(0, agent, other, zone), label, True
        else:
            yield Monitor(0, agent) if kind is Monitor else Sleep(), verb, True
