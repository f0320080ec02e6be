"""CybORG's raw observations: the nested dictionaries, in the shapes that it gives them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pprint import pformat
from typing import Any

from .enums import FileType, Path, TernaryEnum, TransportProtocol
from .errors import Partial
from .hosts import ANY_ADDRESS, File, Host, Process, Session
from .state import State

Raw = dict[str, Any]


class Observation(Partial):
    _lacks = """add_process add_system_info add_interface_info add_file_info add_user_info
        add_session_info combine_obs filter_addresses get_sessions get_agent_sessions"""

    def __init__(self, success: bool | TernaryEnum = TernaryEnum.UNKNOWN) -> None:
        known = success if isinstance(success, TernaryEnum) else TernaryEnum.parse_bool(success)
        self.data: Raw = {"success": known}

    @staticmethod
    def of(data: Raw) -> "Observation":
        observation = Observation()
        observation.data = data
        return observation

    @property
    def success(self) -> Any:
        return self.data["success"]

    def get_dict(self) -> Raw:
        return self.data

    def __str__(self) -> str:
        return f"Observation:\n{pformat(self.data)}"


@dataclass
class Results:
    observation: Any = None
    done: bool | None = None
    reward: float | None = None
    info: Any = None
    parameter_mask: Any = None
    action_space: Any = None
    error: Exception | None = None
    error_msg: str | None = None
    next_observation: Any = None
    action: Any = None
    action_name: str | None = None

    def has_error(self) -> bool:
        return self.error is not None


def describe_system(host: Host) -> Raw:
    return {
        "Hostname": host.hostname,
        "OSType": host.os_type,
        "OSDistribution": host.distribution,
        "OSVersion": host.version,
        "Architecture": host.architecture,
        "position": host.position,
    }


def _describe_process(process: Process) -> Raw:
    described: Raw = {"PID": process.pid}
    if process.ppid:
        described["PPID"] = process.ppid
    described |= {
        "process_name": process.name,
        "Known Process": process.name,
        "username": process.user,
    }
    if process.path:
        described |= {"Path": process.path, "Known Path": Path.UNKNOWN}
    if process.port:
        listening = {"local_port": process.port, "local_address": ANY_ADDRESS}
        described["Connections"] = [{**listening, "Transport Protocol": TransportProtocol.UNKNOWN}]
        described["process_type"] = process.process_type
    if process.version:
        described["Process Version"] = process.version
    return described


def _describe_session(session: Session) -> Raw:
    return {
        "session_id": session.ident,
        "username": session.username,
        "timeout": session.timeout,
        "PID": session.pid,
        "Type": session.session_type,
        "agent": session.agent,
    }


def _describe_file(file: File) -> Raw:
    return {
        "Path": file.path,
        "Known Path": Path.TEMP,
        "File Name": file.name,
        "Known File": FileType.UNKNOWN,
        "Density": file.density,
    }


def describe_host(
    host: Host,
    sessions: Collection[Session],
    processes: Iterable[Process] | None = None,
    files: Iterable[File] = (),
) -> Raw:
    """Without `processes`, it lists only the numbers of the sessions' own."""
    [interface] = host.interfaces
    described = {
        "Processes": [{"PID": each.pid, "username": each.username} for each in sessions]
        if processes is None
        else [_describe_process(process) for process in processes],
        "Interface": [
            {
                "interface_name": interface.name,
                "ip_address": interface.ip_address,
                "Subnet": interface.subnet,
            }
        ],
        "Sessions": [_describe_session(session) for session in sessions],
        "Files": [_describe_file(file) for file in files],
        "User Info": [
            {"username": name, "Groups": [{"GID": group}]}
            for group, name in enumerate(("root", "user"))
        ],
        "System info": describe_system(host),
    }
    return {key: value for key, value in described.items() if value}


def describe_own_hosts(state: State, defender: str) -> Raw:
    """What a defender is given at the reset."""
    described: Raw = {"success": TernaryEnum.UNKNOWN}
    for name, host in state.hosts.items():
        if host.defender == defender:
            described[name] = describe_host(host, host.first_sessions[:1])
    return described


def describe_network(state: State) -> Raw:
    """`init_state`."""
    hosts = {
        name: describe_host(host, host.first_sessions, host.first_processes)
        for name, host in state.hosts.items()
    }
    return {"success": TernaryEnum.UNKNOWN, **hosts}


def add_findings(raw: Raw, events: list[Raw]) -> None:
    """What the defender's own action brought."""
    for event in events:
        if event["kind"] == "file":
            file = _describe_file(File(event["name"], event["path"], event["density"]))
            raw.setdefault(event["host"], {"Files": []})["Files"].append(file)
        elif event["kind"] == "decoy":
            decoy = Process.of_decoy(event)
            described = {
                "PID": decoy.pid,
                "PPID": decoy.ppid,
                "service_name": decoy.name,
                "username": decoy.user,
            }
            if decoy.properties:
                described["Properties"] = decoy.properties
            raw[event["host"]] = {"Processes": [described]}


def add_alerts(raw: Raw, events: list[Raw], state: State) -> None:
    """What the sensors noticed. A numbered process is listed once, however often it is added."""
    for event in events:
        kind, name = event["kind"], event["host"]
        if kind != "connection" and kind != "process":
            continue
        host = state.hosts[name]
        facts = raw.setdefault(name, {})
        processes = facts.setdefault("Processes", [])
        if "pid" not in event:
            connection = _describe_connection(event, host, state)
            processes.append({"Connections": [connection]})
            interface = {"ip_address": connection["local_address"]}
            if interface not in facts.setdefault("Interface", []):
                facts["Interface"].append(interface)
        elif {"PID": event["pid"]} not in processes:
            processes.append({"PID": event["pid"]})
        if "System info" not in facts:
            facts["System info"] = describe_system(host)


def _describe_connection(event: Raw, host: Host, state: State) -> Raw:
    if event["kind"] == "process":
        return {"local_port": event["port"], "local_address": host.interfaces[0].ip_address}
    ends = {
        "remote_port": event["remotePort"],
        "local_address": state.address(event["localAddress"]),
        "remote_address": state.address(event["remoteAddress"]),
    }
    return {"local_port": event["localPort"], **ends} if "localPort" in event else ends
