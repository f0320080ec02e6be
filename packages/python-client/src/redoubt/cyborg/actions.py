"""CybORG's action classes. They only name an action: the simulator carries it out."""

from collections.abc import Callable
from ipaddress import IPv4Address, IPv4Network
from typing import Any, ClassVar, NoReturn, TypeVar

from .errors import refuse

_Kind = TypeVar("_Kind", bound=type)

#: Each class, by its name.
ACTIONS: dict[str, type] = {}


def _within(module: str) -> Callable[[_Kind], _Kind]:
    """Wrappers order actions by the text of their classes, so each claims the original's module."""

    def place(kind: _Kind) -> _Kind:
        kind.__module__ = f"CybORG.Simulator.Actions.{module.replace('*', kind.__name__)}"
        ACTIONS[kind.__name__] = kind
        return kind

    return place


@_within("Action")
class Action:
    _usual_duration: ClassVar[int] = 1

    def __init__(self) -> None:
        self.name = type(self).__name__
        self.priority = 99
        self.duration = self._usual_duration
        self.logs: list[str] = []

    @property
    def cost(self) -> float:
        return 0

    def get_params(self) -> dict[str, Any]:
        return dict(vars(self))

    def execute(self, state: object) -> NoReturn:
        refuse(f"{type(self).__name__}.execute", "pass the action to step")

    def __str__(self) -> str:
        return type(self).__name__

    def __repr__(self) -> str:
        return str(self)


@_within("Action")
class Sleep(Action):
    pass


@_within("Action")
class InvalidAction(Action):
    def __init__(self, action: Action | None = None, error: str | None = None) -> None:
        super().__init__()
        self.action, self.error = action, error

    @property
    def cost(self) -> float:
        return -0.1


class SessionAction(Action):
    def __init__(self, session: int, agent: str) -> None:
        super().__init__()
        self.agent, self.session = agent, session


class HostAction(SessionAction):
    def __init__(self, session: int, agent: str, hostname: str) -> None:
        super().__init__(session, agent)
        self.hostname = hostname

    def __str__(self) -> str:
        return f"{type(self).__name__} {self.hostname}"


class ZoneAction(SessionAction):
    def __init__(self, session: int, agent: str, from_subnet: str, to_subnet: str) -> None:
        super().__init__(session, agent)
        self.priority = 1
        self.from_subnet, self.to_subnet = from_subnet, to_subnet


@_within("AbstractActions.*")
class Monitor(SessionAction):
    pass


@_within("AbstractActions.*")
class Analyse(HostAction):
    _usual_duration = 2


@_within("AbstractActions.*")
class Remove(HostAction):
    _usual_duration = 3


@_within("AbstractActions.*")
class Restore(HostAction):
    _usual_duration = 5

    @property
    def cost(self) -> int:
        return -1


@_within("ConcreteActions.DecoyActions.*")
class DeployDecoy(HostAction):
    _usual_duration = 2


@_within("ConcreteActions.ControlTraffic")
class AllowTrafficZone(ZoneAction):
    pass


@_within("ConcreteActions.ControlTraffic")
class BlockTrafficZone(ZoneAction):
    pass


#: In the order of a wrapper's action indices, under the names that the simulator gives them.
BLUE_ACTIONS: dict[str, type[Action]] = {
    "analyse": Analyse,
    "monitor": Monitor,
    "remove": Remove,
    "restore": Restore,
    "sleep": Sleep,
    "allow": AllowTrafficZone,
    "block": BlockTrafficZone,
    "deployDecoy": DeployDecoy,
}


class RedAction(Action):
    """What `get_last_action` shows of a red move. It has one of the three kinds of target."""

    target: ClassVar[str]
    hostname: str
    ip_address: IPv4Address
    subnet: IPv4Network

    def __init__(self, **parameters: Any) -> None:
        super().__init__()
        vars(self).update(parameters)

    def __str__(self) -> str:
        return f"{type(self).__name__} {getattr(self, self.target)}"


def _red(name: str, target: str, module: str = "AbstractActions.*") -> type[RedAction]:
    return _within(module)(type(name, (RedAction,), {"target": target}))


_SCANS = "AbstractActions.DiscoverNetworkServices"

RED_ACTIONS = {
    "discover": _red("DiscoverRemoteSystems", "subnet"),
    "aggressiveScan": _red("AggressiveServiceDiscovery", "ip_address", _SCANS),
    "stealthScan": _red("StealthServiceDiscovery", "ip_address", _SCANS),
    "probe": _red("DiscoverDeception", "ip_address"),
    "exploit": _red("ExploitRemoteService", "ip_address"),
    "escalate": _red("PrivilegeEscalate", "hostname"),
    "impact": _red("Impact", "hostname"),
    "degrade": _red("DegradeServices", "hostname"),
    "withdraw": _red("Withdraw", "hostname", "ConcreteActions.*"),
}
