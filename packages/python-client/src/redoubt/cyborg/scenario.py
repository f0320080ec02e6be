"""CybORG's scenario generator, which here chooses a variant of the scenario `cage4`."""

from enum import Enum
from typing import Any

from . import agents
from .errors import Partial, refuse


class SUBNET(str, Enum):
    RESTRICTED_ZONE_A = "restricted_zone_a_subnet"
    OPERATIONAL_ZONE_A = "operational_zone_a_subnet"
    RESTRICTED_ZONE_B = "restricted_zone_b_subnet"
    OPERATIONAL_ZONE_B = "operational_zone_b_subnet"
    CONTRACTOR_NETWORK = "contractor_network_subnet"
    PUBLIC_ACCESS_ZONE = "public_access_zone_subnet"
    ADMIN_NETWORK = "admin_network_subnet"
    OFFICE_NETWORK = "office_network_subnet"
    INTERNET = "internet_subnet"


_RED_STRATEGIES = {
    None: "sleep",
    agents.SleepAgent: "sleep",
    agents.FiniteStateRedAgent: "finite-state",
    agents.DiscoveryFSRed: "discovery",
    agents.RandomSelectRedAgent: "random",
}
_ASLEEP = {"activityWeights": {"access": 0, "work": 0}}
_GREENS = {None: _ASLEEP, agents.SleepAgent: _ASLEEP, agents.EnterpriseGreenAgent: {}}
_PHASES = 3
_ADVICE = "redoubt.ParallelEnv plays a scenario file, which can change any number"


class EnterpriseScenarioGenerator(Partial):
    MIN_USER_HOSTS = 3
    MAX_USER_HOSTS = 10
    MIN_SERVER_HOSTS = 1
    MAX_SERVER_HOSTS = 6
    MAX_ADDON_SERVICES = 10
    MAX_BANDWIDTH = 100
    MESSAGE_LENGTH = 8

    _lacks = "create_scenario np_random used_pids"

    def __init__(
        self,
        blue_agent_class: type | None = None,
        red_agent_class: type | None = None,
        green_agent_class: type | None = None,
        steps: int = 100,
    ) -> None:
        self.blue_agent_class = blue_agent_class
        self.red_agent_class = red_agent_class
        self.green_agent_class = green_agent_class
        self.steps = steps

    def determine_done(self, env_controller: Any) -> bool:
        return bool(env_controller.step_count >= self.steps - 1)


_CONSTANTS = {
    name: value for name, value in vars(EnterpriseScenarioGenerator).items() if name.isupper()
}


def setup_of(generator: EnterpriseScenarioGenerator) -> dict[str, Any]:
    """What the simulator is to play."""
    _check_is_unchanged(generator)
    red, green, steps = generator.red_agent_class, generator.green_agent_class, generator.steps
    if red not in _RED_STRATEGIES:
        refuse(f"the red agent {getattr(red, '__name__', red)}", _ADVICE)
    if green not in _GREENS:
        refuse(f"the green agent {getattr(green, '__name__', green)}", _ADVICE)
    if steps < _PHASES:
        refuse(f"steps={steps}", f"each of the {_PHASES} phases needs one")
    phases = [len(range(phase, steps, _PHASES)) for phase in range(_PHASES)]
    return {
        "scenario": {"extends": "cage4", "phaseTicks": phases, "green": _GREENS[green]},
        "red": _RED_STRATEGIES[red],
        "wrappers": ["cyborg"],
    }


def _check_is_unchanged(generator: object) -> None:
    if not isinstance(generator, EnterpriseScenarioGenerator):
        refuse(f"the scenario generator {type(generator).__name__}")
    for name, value in _CONSTANTS.items():
        if getattr(generator, name) != value:
            refuse(f"changing {name}", _ADVICE)
    for name in dir(generator):
        if name.startswith(("create_scenario", "_generate_", "_set_allowed", "_between_subnet")):
            refuse(f"overriding {name}", _ADVICE)
