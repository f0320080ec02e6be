"""One defender in one episode: its reports, as CybORG would give them."""

from typing import Any

from .actions import (
    BLUE_ACTIONS,
    Action,
    AllowTrafficZone,
    BlockTrafficZone,
    DeployDecoy,
    Restore,
    Sleep,
)
from .enums import TernaryEnum
from .errors import Partial
from .observations import Raw, add_alerts, add_findings, describe_own_hosts
from .state import State

_SUCCESS = {
    None: TernaryEnum.UNKNOWN,
    "inProgress": TernaryEnum.IN_PROGRESS,
    "succeeded": TernaryEnum.TRUE,
    "failed": TernaryEnum.FALSE,
}
_TRUE, _IN_PROGRESS = TernaryEnum.TRUE, TernaryEnum.IN_PROGRESS


class AgentInterface(Partial):
    _lacks = "action_space last_action scenario update set_init_obs get_observation_space"

    def __init__(self, name: str, agent: Any, state: State) -> None:
        self.agent_name, self.agent = name, agent
        self.allowed_subnets = state.scenario.agents[name].allowed_subnets
        self.active, self.internal_only = True, False
        self._state = state
        self.own_hosts = {each for each, host in state.hosts.items() if host.defender == name}
        self._success: TernaryEnum | None = None
        self._action: Action = Sleep()
        self._events: list[Raw] = []
        self._raw: Raw | None = None
        self._unbuilt_reads = 0
        self._space: dict[str, Any] | None = None
        #: The events that the action space has yet to learn from.
        self._unlearned: list[Raw] = []

    def take_report(self, submitted: Action, report: Raw) -> None:
        if self._success is not _IN_PROGRESS:
            self._action = submitted
        self._success = success = _SUCCESS[report.get("outcome")]
        self._raw = None
        self._unbuilt_reads = 0
        self._events = events = report["events"]
        self._unlearned += events
        if success is _TRUE:
            self._note_own_change(self._action, events)

    def _note_own_change(self, action: Any, events: list[Raw]) -> None:
        """Keeps the state's lists of what the defenders themselves have put in place."""
        kind, state = type(action), self._state
        if kind is BlockTrafficZone:
            state.blocks.setdefault(action.to_subnet, []).append(action.from_subnet)
        elif kind is AllowTrafficZone:
            state.blocks[action.to_subnet].remove(action.from_subnet)
        elif kind is Restore:
            state.hosts[action.hostname].decoys.clear()
        elif kind is DeployDecoy:
            state.hosts[action.hostname].decoys += [
                each for each in events if each["kind"] == "decoy"
            ]

    def last_actions(self) -> list[Action] | None:
        if self._success is None:
            return None
        return [Sleep() if self._success is _IN_PROGRESS else self._action]

    @property
    def messages(self) -> list[Any]:
        sent, own = self._state.messages, self.agent_name
        return [sent[sender] for sender in sorted(sent) if sender != own] if sent else []

    def count_read(self) -> None:
        """In place of `observe`, where CybORG would call it and nobody looks at the result."""
        self._unbuilt_reads += 1

    def observe(self) -> Raw:
        """As in CybORG, each call in a step adds the alerts to the same dictionary once more."""
        raw, state, events = self._raw, self._state, self._events
        if raw is None and self._success is None:
            raw = self._raw = describe_own_hosts(state, self.agent_name)
        elif raw is None:
            raw = self._raw = {"success": self._success}
            if self._success is not _IN_PROGRESS:
                if events:
                    add_findings(raw, events)
                raw["action"] = self._action
        if events:
            add_alerts(raw, events * (1 + self._unbuilt_reads), state)
            self._unbuilt_reads = 0
        if messages := self.messages:
            raw["message"] = messages
        return raw

    def get_action_space(self) -> dict[str, Any]:
        space = self._space = self._space or self._first_action_space()
        for event in self._unlearned:
            for key in ("localPort", "remotePort", "port"):
                if key in event and event["kind"] != "decoy":
                    space["port"][event[key]] = True
            if "pid" in event:
                space["process"][event["pid"]] = True
            if "localAddress" in event:
                space["ip_address"][self._state.address(event["localAddress"])] = True
        self._unlearned.clear()
        return space

    def _first_action_space(self) -> dict[str, Any]:
        state, own = self._state, self.own_hosts
        processes = [each for host in state.hosts.values() for each in host.first_processes]
        sessions = state.sessions[self.agent_name]
        return {
            "action": dict.fromkeys(BLUE_ACTIONS.values(), True),
            "allowed_subnets": self.allowed_subnets,
            "subnet": {
                cidr: zone in self.allowed_subnets
                for zone, cidr in state.subnet_name_to_cidr.items()
            },
            "ip_address": {address: name in own for address, name in state.ip_addresses.items()},
            "session": {0: True},
            "username": {"root": True, "user": True},
            "password": {},
            "process": {each.pid: False for each in processes}
            | {session.pid: True for session in sessions.values()},
            "port": {each.port: False for each in processes if each.port},
            "target_session": dict.fromkeys(sorted(sessions), True),
            "agent": {self.agent_name: True},
            "hostname": {name: name in own for name in state.hosts},
        }
