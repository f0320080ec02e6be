"""`environment_controller.state`: one episode, as its reports tell it."""

from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network
from itertools import count
from socket import inet_aton
from typing import Any

from .enums import SessionType
from .errors import BlueOnly, Partial, refuse
from .hosts import ByAgent, Host, Session
from .link import Link, Tick
from .scenario import SUBNET

_INTERNET_HOST = "root_internet_host_0"
_ATTACKERS = 6


@dataclass
class ScenarioAgent(Partial):
    name: str
    allowed_subnets: list[str]

    _lacks = "team starting_sessions actions agent_type osint active default_actions"


@dataclass
class Scenario(Partial):
    agents: Mapping[str, ScenarioAgent]
    hosts: dict[str, Host]

    _lacks = "subnets mission_phases allowed_subnets_per_mphase team_agents team_calc"


class State(Partial):
    _lacks = """np_random subnets link_diagram connected_components sessions_count time
        get_subnet_containing_ip_address get_session_from_pid add_session add_file add_user
        remove_process reboot_host stop_service start_service get_true_state"""

    def __init__(self, link: Link, first: Tick) -> None:
        self._link, self.is_scored = link, link.is_scored
        self._addresses: dict[str, IPv4Address] = {}
        self.defenders: list[str] = [agent["name"] for agent in link.agents]
        zones = {zone["name"]: zone for report in first.reports for zone in report["inventory"]}
        if set(zones) != set(SUBNET):
            refuse("a scenario whose zones are not those of cage4")
        guards = {zone: each["name"] for each in link.agents for zone in each["layout"]["zones"]}

        self.subnet_name_to_cidr = {zone: IPv4Network(zones[zone]["subnet"]) for zone in SUBNET}
        self.subnets_cidr_to_name = {cidr: zone for zone, cidr in self.subnet_name_to_cidr.items()}
        self.may_talk_to = {zone.value: zones[zone]["mayTalkTo"] for zone in SUBNET}
        self.hosts: dict[str, Host] = {}
        self.hostname_subnet_map: dict[str, SUBNET] = {}
        self._sessions: dict[str, dict[int, Session]] = {name: {} for name in self.defenders}
        self._session_ids = {name: count(1) for name in self.defenders}
        for zone, cidr in self.subnet_name_to_cidr.items():
            for facts in zones[zone]["hosts"]:
                named = {**facts, "name": _INTERNET_HOST} if zone is SUBNET.INTERNET else facts
                self._add_host(Host(self, named, cidr, guards.get(zone)), zone, facts)
        del self._session_ids
        self.hostname_ip_map = {
            name: host.interfaces[0].ip_address for name, host in self.hosts.items()
        }
        self.ip_addresses = {address: name for name, address in self.hostname_ip_map.items()}
        self.agent_names = [*self._sessions, *(f"red_agent_{n}" for n in range(_ATTACKERS))]
        blue = {
            name: ScenarioAgent(name, [zone.value for zone in SUBNET if guards.get(zone) == name])
            for name in self.defenders
        }
        self.scenario = Scenario(BlueOnly(blue), self.hosts)
        self.blocks: dict[str, list[str]] = {}
        #: What each defender sent in the last step.
        self.messages: dict[str, Any] = {}
        self.advance(first)

    def _add_host(self, host: Host, zone: SUBNET, facts: dict[str, Any]) -> None:
        self.hosts[host.hostname] = host
        self.hostname_subnet_map[host.hostname] = zone

        def open_session(agent: str, ident: int, pid: int, kind: SessionType) -> None:
            session = Session(ident, host.hostname, agent, pid, kind)
            self._sessions.setdefault(agent, {})[ident] = session
            host.first_sessions.append(session)

        if host.defender and facts.get("isConsole"):
            open_session(host.defender, 0, facts["sensorPid"], SessionType.VELOCIRAPTOR_SERVER)
        elif host.defender:
            ident = next(self._session_ids[host.defender])
            open_session(host.defender, ident, facts["sensorPid"], SessionType.UNKNOWN)
        if "userPid" in facts:
            user = f"green_agent_{len(self._sessions) - len(self.defenders)}"
            open_session(user, 0, facts["userPid"], SessionType.GREY_SESSION)

    def advance(self, tick: Tick) -> None:
        self.mission_phase = tick.cells[0]
        self._reports = tick.reports
        self._truth: dict[str, Any] | None = None

    def events_of(self, defender: str) -> Any:
        """In the last tick."""
        return self._reports[self.defenders.index(defender)]["events"]

    def address(self, text: str) -> IPv4Address:
        """Parses each only once."""
        address = self._addresses.get(text)
        if address is None:
            address = self._addresses[text] = IPv4Address(inet_aton(text))
        return address

    @property
    def sessions(self) -> Mapping[str, dict[int, Session]]:
        return ByAgent(self.agent_names, self._sessions_of)

    def truth(self, asker: str) -> dict[str, Any]:
        if self._truth is None:
            truth = self._link.truth(asker)
            self._truth = {**truth, "hosts": {host["name"]: host for host in truth["hosts"]}}
        return self._truth

    def marks_on(self, hostname: str, asker: str) -> Mapping[str, Any]:
        """What red holds on a host, and has left there."""
        return dict(self.truth(asker)["hosts"].get(hostname, {}))

    def _sessions_of(self, agent: str) -> dict[int, Session]:
        if agent in self._sessions:
            return self._sessions[agent]
        held = [self.hosts[name] for name in self.truth(f"the sessions of {agent}")["hosts"]]
        sessions = [session for host in held for session in host.red_sessions]
        return {session.ident: session for session in sessions if session.agent == agent}
