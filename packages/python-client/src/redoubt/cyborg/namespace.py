"""The modules of the package `CybORG`, each a list of names that are defined elsewhere."""

from functools import cache
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from . import enums
from .actions import ACTIONS
from .errors import lacking, placeholder

_SIMPLE = "Agents.SimpleAgents"
_ABSTRACT = "Simulator.Actions.AbstractActions"
_CONCRETE = "Simulator.Actions.ConcreteActions"
_MESSAGES = "MESSAGE_LENGTH EMPTY_MESSAGE NUM_MESSAGES"

#: The original's module, ours, and the names. Where ours is None, a name is only a placeholder.
_NAMES: list[tuple[str, str | None, str]] = [
    ("env", "env", "CybORG CYBORG_VERSION"),
    (f"{_SIMPLE}.BaseAgent", "agents", "BaseAgent"),
    (f"{_SIMPLE}.ConstantAgent", "agents", "ConstantAgent SleepAgent MonitorAgent"),
    (f"{_SIMPLE}.EnterpriseGreenAgent", "agents", "EnterpriseGreenAgent"),
    (f"{_SIMPLE}.FiniteStateRedAgent", "agents", "FiniteStateRedAgent"),
    (f"{_SIMPLE}.FSMRedVariants", "agents", "DiscoveryFSRed"),
    (f"{_SIMPLE}.FSMRedVariants", None, "VerboseFSRed"),
    (f"{_SIMPLE}.KeyboardAgent", None, "KeyboardAgent"),
    (f"{_SIMPLE}.RandomAgent", "agents", "RandomAgent cc4BlueRandomAgent"),
    (f"{_SIMPLE}.RandomSelectRedAgent", "agents", "RandomSelectRedAgent"),
    ("Agents.Wrappers.BaseWrapper", "wrappers.base", "BaseWrapper"),
    (
        "Agents.Wrappers.BlueFixedActionWrapper",
        "wrappers.fixed_action",
        "BlueFixedActionWrapper SUBNET_USER_FORMAT SUBNET_SERVER_FORMAT SUBNET_ROUTER_FORMAT",
    ),
    (
        "Agents.Wrappers.BlueFlatWrapper",
        "wrappers.flat",
        "BlueFlatWrapper BlueFixedActionWrapper NUM_SUBNETS NUM_HQ_SUBNETS MAX_HOSTS"
        " MAX_USER_HOSTS MAX_SERVER_HOSTS",
    ),
    ("Agents.Wrappers.BlueEnterpriseWrapper", "wrappers.enterprise", "BlueEnterpriseWrapper"),
    *(
        (f"Agents.Wrappers.Blue{kind}Wrapper", "controller", _MESSAGES)
        for kind in ("FixedAction", "Flat", "Enterprise")
    ),
    ("Agents.Wrappers.EnterpriseMAE", "wrappers.rllib", "EnterpriseMAE"),
    ("Agents.Wrappers.TrueStateWrapper", None, "TrueStateTableWrapper"),
    ("Agents.Wrappers.VisualiseRedExpansion", None, "VisualiseRedExpansion"),
    ("Shared.AgentInterface", "defender", "AgentInterface"),
    ("Shared.Enums", "enums", " ".join(name for name in vars(enums) if name[0].isupper())),
    ("Shared.Observation", "observations", "Observation"),
    ("Shared.Results", "observations", "Results"),
    ("Shared.Scenario", "state", "Scenario ScenarioAgent"),
    ("Shared.Session", "hosts", "Session"),
    ("Simulator.File", "hosts", "File"),
    ("Simulator.Host", "hosts", "Host"),
    ("Simulator.HostEvents", "hosts", "HostEvents NetworkConnection"),
    ("Simulator.Interface", "hosts", "Interface"),
    ("Simulator.Process", "hosts", "Process"),
    ("Simulator.Scenarios.EnterpriseScenarioGenerator", "scenario", "EnterpriseScenarioGenerator"),
    ("Simulator.Scenarios.EnterpriseScenarioGenerator", "scenario", "SUBNET"),
    ("Simulator.SimulationController", "controller", "SimulationController"),
    ("Simulator.State", "state", "State"),
    *((kind.__module__.removeprefix("CybORG."), "actions", name) for name, kind in ACTIONS.items()),
    ("Simulator.Actions.Action", None, "RemoteAction"),
    (f"{_ABSTRACT}.DiscoverNetworkServices", None, "DiscoverNetworkServices"),
    (f"{_ABSTRACT}.Misinform", None, "Misinform"),
    (f"{_CONCRETE}.ControlTraffic", None, "BlockTraffic AllowTraffic"),
    *(
        (f"{_CONCRETE}.DecoyActions.Decoy{name}", None, f"Decoy{name}")
        for name in "Apache Femitter HarakaSMPT Smss SSHD Svchost Tomcat Vsftpd".split()
    ),
    *(
        (f"Simulator.Actions.GreenActions.{name}", None, name)
        for name in ("GreenAccessService", "GreenLocalWork")
    ),
]

#: The packages that also offer the names of the modules beneath them.
_GATHERING = ("Agents", "Shared", "Simulator.Actions", "Simulator.Scenarios")


def _list_modules() -> dict[str, dict[str, str | None]]:
    modules: dict[str, dict[str, str | None]] = {}
    for path, source, names in _NAMES:
        parts = ["CybORG", *path.split(".")]
        for depth in range(1, len(parts) + 1):
            offered = modules.setdefault(".".join(parts[:depth]), {})
            is_gathered = ".".join(parts[1:depth]).startswith(_GATHERING) or path == "env"
            # These two would make a star import of their package load Ray, or hide a module.
            is_apart = depth == 2 and parts[2:3] in (["Wrappers"], ["Enums"])
            if depth == len(parts) or (is_gathered and not is_apart):
                offered.update(dict.fromkeys(names.split(), source))
    return modules


_MODULES = _list_modules()


@cache
def _resolve(name: str, source: str | None) -> Any:
    if source is None:
        return placeholder(name)
    return (
        ACTIONS[name]
        if source == "actions"
        else getattr(import_module(f".{source}", __package__), name)
    )


class _Module(ModuleType):
    def __getattr__(self, name: str) -> Any:
        offered, path = _MODULES[self.__name__], f"{self.__name__}.{name}"
        if name == "__all__":
            return list(offered)
        if name in offered:
            return _resolve(name, offered[name])
        if path in _MODULES:
            return import_module(path)
        raise AttributeError(lacking(path))

    def __setattr__(self, name: str, value: Any) -> None:
        # Python sets each module on its package, where it would hide the class of the same name.
        if not (isinstance(value, _Module) and name in _MODULES[self.__name__]):
            super().__setattr__(name, value)


class _Loader(Loader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Module(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def spec_of(name: str) -> ModuleSpec:
    if name not in _MODULES:
        advice = "run its evaluation.py by path" if name == "CybORG.Evaluation" else ""
        # Not ModuleNotFoundError, whose message `from package import name` would replace.
        raise ImportError(lacking(name, advice), name=name)
    return ModuleSpec(name, _Loader(), is_package=True)
