"""`environment_controller`: passes actions to the simulator, and its reports to the defenders."""

import struct
from functools import cached_property
from itertools import accumulate, pairwise, product
from typing import Any

import numpy as np
from gymnasium.spaces import MultiBinary
from numpy.typing import NDArray

from .action_table import ActionTable
from .actions import RED_ACTIONS, Action, Restore, Sleep
from .agents import SleepAgent
from .defender import AgentInterface
from .enums import TernaryEnum
from .errors import BlueOnly, Partial, check_is_not_scripted, refuse
from .link import Link, Tick
from .observations import Observation, Raw, describe_host, describe_network, describe_own_hosts
from .scenario import EnterpriseScenarioGenerator
from .state import State

MESSAGE_LENGTH = EnterpriseScenarioGenerator.MESSAGE_LENGTH
NUM_MESSAGES = 4
EMPTY_MESSAGE = np.zeros(MESSAGE_LENGTH, dtype=bool)
#: The byte for each message, by the bytes of its array of booleans. The lowest bit comes first.
_MESSAGE_BYTES = {
    bytes(bits[::-1]): byte for byte, bits in enumerate(product((0, 1), repeat=MESSAGE_LENGTH))
}
#: The keys of a host in the true state, by the names that ask for them.
_PARTS = {
    "Processes": ["Processes"],
    "Interfaces": ["Interface"],
    "Sessions": ["Sessions", "Processes"],
    "Files": ["Files"],
    "User info": ["User Info"],
    "System info": ["System info"],
}


class SimulationController(Partial):
    _lacks = """observation actions_in_progress failed_actions blocked_actions dropped_actions
        routeless_actions bandwidth_usage team team_assignments team_reward_calculators INFO_DICT
        execute_action calculate_reward get_reward_breakdown get_observation_space
        get_impact_restore_count get_connected_agents replace_action_if_invalid set_np_random"""

    def __init__(
        self,
        scenario_generator: EnterpriseScenarioGenerator,
        agents: dict[str, Any],
        np_random: np.random.Generator,
        link: Link,
    ) -> None:
        self.scenario_generator, self.agents, self.np_random = scenario_generator, agents, np_random
        self.message_length = MESSAGE_LENGTH
        self._link = link
        self._tables = {spec["name"]: ActionTable(spec) for spec in link.agents}
        ends = accumulate((spec["observation"]["shape"][0] for spec in link.agents), initial=0)
        self._cells = dict(zip(self._tables, pairwise(ends), strict=True))
        self._format = f"<{len(link.agents)}i"
        self._begin(link.start())
        #: The episode that it is made with is also the first reset's, unless it is played.
        self._is_first_unplayed = True
        self._is_reseeded = False

    def seed(self, seed: int) -> None:
        self._link.seed(seed)
        self.np_random = np.random.default_rng(seed)
        self._is_first_unplayed, self._is_reseeded = False, True

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            self.seed(int(seed))
        self._begin(self._tick if self._is_first_unplayed else self._link.start())
        self._is_first_unplayed = self._is_reseeded = False

    def _begin(self, first: Tick) -> None:
        self._tick = first
        self.state = state = State(self._link, first)
        self.hostname_ip_map = state.hostname_ip_map
        self.subnet_cidr_map = state.subnet_name_to_cidr
        vars(self).pop("init_state", None)
        self.step_count = 0
        self._blue_reward: dict[str, float] = {"BlueRewardMachine": 0}
        self.agent_interfaces = BlueOnly()
        kind = self.scenario_generator.blue_agent_class or SleepAgent
        for name in self._tables:
            agent = self.agents[name] if name in self.agents else kind(name)
            self.agent_interfaces[name] = interface = AgentInterface(name, agent, state)
            agent.np_random = self.np_random
            if type(agent) is not SleepAgent:
                agent.end_episode()
                agent.set_initial_values(interface.get_action_space(), Observation().data)
        self.done = self.determine_done()

    @cached_property
    def init_state(self) -> Raw:
        return describe_network(self.state)

    def step(
        self,
        actions: dict[str, Any] | None = None,
        skip_valid_action_check: bool = False,
        messages: dict[str, Any] | None = None,
    ) -> None:
        steps, interfaces = self.scenario_generator.steps, self.agent_interfaces
        if self.step_count >= steps:
            raise ValueError(f"the scenario's {steps} steps have all been played; call reset")
        if self._is_reseeded:
            refuse("a new seed within an episode", "call reset after set_seed")
        actions = actions or {}
        if not actions.keys() <= interfaces.keys():
            for name in actions:
                check_is_not_scripted(name)

        indices, submitted = [], []
        cost = given_cost = 0
        is_checked = not skip_valid_action_check
        for name, interface in interfaces.items():
            action = given = actions.get(name)
            if given is None:
                action = _own_choice(interface)
            index, reported = self._tables[name].find(action, interface.own_hosts, is_checked)
            indices.append(index)
            submitted.append(reported)
            if type(action) is Restore:
                cost += action.cost
                # CybORG charges nothing for what the scenario's own agents choose.
                given_cost += 0 if given is None else action.cost
        sent = bytearray(len(interfaces))
        for name, message in (messages or {}).items():
            if message is not EMPTY_MESSAGE:
                check_is_not_scripted(name)
                sent[self.state.defenders.index(name)] = _byte_of(name, message)

        self._tick = tick = self._link.step(struct.pack(self._format, *indices) + sent)
        self._is_first_unplayed = False
        self.state.advance(tick)
        for interface, action, report in zip(
            interfaces.values(), submitted, tick.reports, strict=False
        ):
            interface.take_report(action, report)
        self.send_messages(messages)
        self.step_count += 1
        self.done = self.determine_done()
        reward = tick.reports[0]["reward"]
        self._blue_reward = {"BlueRewardMachine": reward - cost, "action_cost": given_cost}

    def send_messages(self, messages: dict[str, Any] | None = None) -> None:
        self.state.messages = dict(messages or {})

    def determine_done(self) -> bool:
        return self.scenario_generator.determine_done(self)

    def flat_observations(self) -> dict[str, NDArray[np.int64]]:
        """As the simulator wrote them."""
        cells = np.frombuffer(self._tick.cells, np.uint8).astype(np.int64)
        return {agent: cells[start:end] for agent, (start, end) in self._cells.items()}

    def get_last_observation(self, agent: str) -> Observation:
        return Observation.of(self.agent_interfaces[agent].observe())

    def get_action_space(self, agent: str) -> Any:
        return self.agent_interfaces[agent].get_action_space()

    def get_message_space(self, agent: str) -> MultiBinary:
        return MultiBinary(MESSAGE_LENGTH, seed=self.np_random)

    @property
    def reward(self) -> dict[str, dict[str, float]]:
        return {"Blue": self._blue_reward, "Red": {"None": 0.0}, "Green": {"None": 0.0}}

    def get_reward(self, agent: str) -> dict[str, float]:
        if agent not in self.state.agent_names:
            raise ValueError(f"there is no agent {agent}")
        return self.reward[agent.partition("_")[0].capitalize()]

    @property
    def action(self) -> BlueOnly:
        played = self.state.agent_names if self.step_count else []
        teams = ("blue",) if self.state.is_scored else ("blue", "red")
        return BlueOnly(
            {name: self.get_last_action(name) for name in played if name.startswith(teams)}
        )

    def get_last_action(self, agent: str) -> Any:
        if not agent.startswith("red_agent"):
            return self.agent_interfaces[agent].last_actions()
        moves = self.state.truth(f"the actions of {agent}")["moves"]
        own = [move for move in moves if f"red_agent_{move['attacker']}" == agent]
        return [self._red_action(agent, own[0]) if own else Sleep()] if self.step_count else None

    def _red_action(self, agent: str, move: Raw) -> Action:
        [interface] = self.state.hosts[move["host"]].interfaces
        targets = {"hostname": move["host"], **vars(interface)}
        kind = RED_ACTIONS[move["kind"]]
        return kind(agent=agent, **{kind.target: targets[kind.target]})

    def is_active(self, agent_name: str) -> bool:
        return bool(self.state.sessions[agent_name])

    def get_active_agents(self) -> list[str]:
        return [name for name in self.state.agent_names if self.is_active(name)]

    def get_agent_state(self, agent_name: str) -> Observation:
        if agent_name == "True":
            parts = dict.fromkeys(_PARTS.keys() - {"Files"}, "All")
            return self.get_true_state(dict.fromkeys(self.state.hosts, parts))
        name = self.agent_interfaces[agent_name].agent_name
        return Observation.of(describe_own_hosts(self.state, name))

    def get_true_state(self, info: dict[str, dict[str, Any]]) -> Observation:
        self.state.truth("get_true_state")
        described: Raw = {"success": TernaryEnum.UNKNOWN}
        for name, host in self.state.hosts.items():
            asked = info.get(name, {})
            for part in asked.keys() - _PARTS.keys():
                refuse(f"{part!r} in get_true_state")
            sessions = host.first_sessions + host.red_sessions
            sessions = [each for each in sessions if asked.get("Sessions") in ("All", each.agent)]
            processes = host.processes if "Processes" in asked else None
            facts = describe_host(host, sessions, processes, host.files)
            keys = {key for part in asked for key in _PARTS[part]}
            if shown := {key: value for key, value in facts.items() if key in keys}:
                described[name] = shown
        return Observation.of(described)


def _own_choice(interface: AgentInterface) -> Any:
    """What the scenario's agent does when the caller gives no action."""
    agent = interface.agent
    if type(agent) is SleepAgent:
        return agent.action
    return agent.get_action(interface.observe(), interface.get_action_space())


def _byte_of(agent: str, message: Any) -> int:
    bits = np.asarray(message)
    if bits.shape != (MESSAGE_LENGTH,) or (bits.dtype != bool and not np.isin(bits, (0, 1)).all()):
        raise ValueError(f"the message of {agent} must be {MESSAGE_LENGTH} bits, not {message!r}")
    return _MESSAGE_BYTES[bits.astype(bool, copy=False).tobytes()]
