"""CybORG's hosts, and what is on them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from ipaddress import IPv4Address, IPv4Network
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from . import enums
from .enums import DecoyType, ProcessName, ProcessType, ProcessVersion, SessionType
from .errors import Partial, refuse

if TYPE_CHECKING:
    from .state import State

ANY_ADDRESS = IPv4Address("0.0.0.0")
#: Whom every session at the start runs as.
ACCOUNT = "ubuntu"

_SYSTEMS = {
    "ubuntu": (enums.OperatingSystemDistribution.UBUNTU, enums.OperatingSystemVersion.UNKNOWN),
    "kali": (enums.OperatingSystemDistribution.KALI, enums.OperatingSystemVersion.K2019_4),
}
_SERVICES = {
    "ssh": (ProcessName.SSHD, ProcessType.SSH, None),
    "ot": (ProcessName.OTSERVICE, ProcessType.UNKNOWN, None),
    "web": (ProcessName.APACHE2, ProcessType.WEBSERVER, None),
    "sql": (ProcessName.MYSQLD, ProcessType.MYSQL, None),
    "mail": (ProcessName.SMTP, ProcessType.SMTP, ProcessVersion.HARAKA_2_8_9),
}


@dataclass
class NetworkConnection:
    local_address: IPv4Address
    local_port: int | None = None
    remote_address: IPv4Address | None = None
    remote_port: int | None = None
    pid: int | None = None
    application_protocol: str | None = None
    transport_protocol: enums.TransportProtocol | None = None


@dataclass
class HostEvents:
    """A defender's sensor has already moved the tick's events to the `old_` lists."""

    old_network_connections: list[NetworkConnection] = field(default_factory=list)
    old_process_creation: list[dict[str, Any]] = field(default_factory=list)
    network_connections: list[NetworkConnection] = field(default_factory=list)
    process_creation: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Interface:
    ip_address: IPv4Address
    subnet: IPv4Network
    name: str = "eth0"


@dataclass
class File:
    name: str
    path: str = "/tmp/"
    density: float = 0.9
    signed: bool = False


@dataclass
class Process:
    name: Any
    pid: int
    user: str
    port: int | None = None
    process_type: ProcessType | None = None
    version: ProcessVersion | None = None
    path: str | None = None
    ppid: int | None = None
    decoy_type: DecoyType = DecoyType.NONE
    properties: list[str] = field(default_factory=list)

    @property
    def open_ports(self) -> list[dict[str, Any]] | None:
        return [{"local_port": self.port, "local_address": "0.0.0.0"}] if self.port else None

    @property
    def connections(self) -> list[NetworkConnection]:
        return [NetworkConnection(ANY_ADDRESS, self.port)] if self.port else []

    @staticmethod
    def of_service(service: dict[str, Any]) -> "Process":
        unknown = (service["name"], ProcessType.UNKNOWN, None)
        name, kind, version = _SERVICES.get(service["name"], unknown)
        return Process(name, service["pid"], "user", service["port"], kind, version, "/ usr / sbin")

    @staticmethod
    def of_decoy(decoy: dict[str, Any]) -> "Process":
        name = "apache2" if decoy["name"] == "apache" else decoy["name"]
        process = Process(name, decoy["pid"], ACCOUNT, decoy["port"], ppid=1)
        process.decoy_type = DecoyType.EXPLOIT
        if name == "haraka":
            process.process_type, process.version = ProcessType.SMTP, ProcessVersion.HARAKA_2_7_0
        else:
            process.process_type, process.properties = ProcessType.WEBSERVER, ["rfi"]
        return process


@dataclass
class Session:
    ident: int
    hostname: str
    agent: str
    pid: int
    session_type: SessionType
    username: str = ACCOUNT
    timeout: int = 0
    active: bool = True

    def has_privileged_access(self) -> bool:
        return self.username == "root"


_Value = TypeVar("_Value")


class ByAgent(Mapping[str, _Value]):
    """Reads an agent's entry only when it is asked for, since red's may be out of reach."""

    def __init__(self, agents: list[str], read: Callable[[str], _Value]) -> None:
        self._agents, self._read = agents, read

    def __getitem__(self, agent: str) -> _Value:
        if agent not in self._agents:
            raise KeyError(agent)
        return self._read(agent)

    def __iter__(self) -> Iterator[str]:
        return iter(self._agents)

    def __len__(self) -> int:
        return len(self._agents)


class Host(Partial):
    os_type = enums.OperatingSystemType.LINUX
    architecture = enums.Architecture.x64

    _lacks = """users services info ephemeral_ports impact_count restore_count get_impact_count
        get_restore_count get_state get_user get_process get_file get_interface is_using_port
        original_files original_processes original_services original_sessions default_processes"""

    def __init__(
        self, state: "State", facts: dict[str, Any], subnet: IPv4Network, defender: str | None
    ) -> None:
        self._state, self._facts = state, facts
        self.hostname: str = facts["name"]
        self.interfaces = [Interface(state.address(facts["address"]), subnet)]
        self.distribution, self.version = _SYSTEMS[facts["system"]]
        self.defender = defender
        self.first_sessions: list[Session] = []
        #: The events of their deployment.
        self.decoys: list[dict[str, Any]] = []

    @cached_property
    def position(self) -> Any:
        return np.zeros(2)

    @property
    def events(self) -> HostEvents:
        if self.defender is None:
            refuse(f"the events of {self.hostname}", "no defender watches it")
        events, address = HostEvents(), self._state.address
        for event in self._state.events_of(self.defender):
            if event["host"] != self.hostname:
                continue
            if event["kind"] == "connection":
                local, remote = address(event["localAddress"]), address(event["remoteAddress"])
                events.old_network_connections.append(
                    NetworkConnection(local, event.get("localPort"), remote, event["remotePort"])
                )
            elif event["kind"] == "process":
                own = self.interfaces[0].ip_address
                events.old_process_creation.append(
                    {"pid": event["pid"]}
                    if "pid" in event
                    else {"local_address": own, "local_port": event["port"]}
                )
        return events

    @property
    def first_processes(self) -> list[Process]:
        services = [Process.of_service(service) for service in self._facts["services"]]
        return services + _processes_of(self.first_sessions)

    @property
    def processes(self) -> list[Process]:
        """When scored, only those that its defender knows of."""
        known = self.first_processes + [Process.of_decoy(decoy) for decoy in self.decoys]
        if self._state.is_scored:
            return known
        stopped = self._state.marks_on(self.hostname, "Host.processes").get("stopped", ())
        gone = [service["pid"] for service in self._facts["services"] if service["name"] in stopped]
        running = [process for process in known if process.pid not in gone]
        return running + _processes_of(self.red_sessions)

    @property
    def red_sessions(self) -> list[Session]:
        return [
            Session(
                foothold["id"],
                self.hostname,
                f"red_agent_{foothold['attacker']}",
                foothold["pid"],
                SessionType.RED_ABSTRACT_SESSION if foothold["isAnchor"] else SessionType.SHELL,
                "root" if foothold["isRoot"] else "user",
            )
            for foothold in self._state.marks_on(self.hostname, "red's sessions").get(
                "footholds", ()
            )
        ]

    @property
    def files(self) -> list[File]:
        marks = self._state.marks_on(self.hostname, "Host.files")
        names = (("hasUserFile", "cmd.sh"), ("hasRootFile", "escalate.sh"))
        return [File(name) for mark, name in names if marks.get(mark)]

    @property
    def sessions(self) -> Mapping[str, list[int]]:
        def on_this_host(agent: str) -> list[int]:
            sessions = self._state.sessions[agent].values()
            return [session.ident for session in sessions if session.hostname == self.hostname]

        return ByAgent(self._state.agent_names, on_this_host)

    def __str__(self) -> str:
        return self.hostname


def _processes_of(sessions: list[Session]) -> list[Process]:
    return [Process(session.session_type, session.pid, session.username) for session in sessions]
