"""The class `CybORG`."""

from typing import Any

import numpy as np

from .controller import SimulationController
from .errors import BlueOnly, Partial, check_is_not_scripted, refuse
from .link import Link, OwnSimulator
from .observations import Observation, Raw, Results
from .randomness import new_seed
from .scenario import EnterpriseScenarioGenerator, setup_of

CYBORG_VERSION = "4.0"


class CybORG(Partial):
    supported_envs = ["sim"]

    _lacks = "get_observation_space get_reward_breakdown"

    def __init__(
        self,
        scenario_generator: EnterpriseScenarioGenerator,
        agents: dict[str, Any] | str | None = None,
        seed: int | np.random.Generator | None = None,
        *,
        link: Link | None = None,
    ) -> None:
        # Callers pass "sim" here, which CybORG ignores.
        own_agents = agents if isinstance(agents, dict) else {}
        for name in own_agents:
            check_is_not_scripted(name)
        if isinstance(seed, np.random.Generator):
            seed = int(seed.integers(2**63))
        number = new_seed() if seed is None else int(seed)
        self.scenario_generator = scenario_generator
        self._link = link or OwnSimulator(setup_of(scenario_generator), number)
        self.environment_controller = SimulationController(
            scenario_generator, own_agents, np.random.default_rng(number), self._link
        )

    def reset(self, agent: str | None = None, seed: int | None = None) -> Results:
        self.environment_controller.reset(seed)
        if agent is None:
            return Results(self.environment_controller.init_state)
        return Results(self.get_observation(agent), action_space=self.get_action_space(agent))

    def parallel_step(
        self,
        actions: dict[str, Any] | None = None,
        messages: dict[str, Any] | None = None,
        skip_valid_action_check: bool = False,
    ) -> tuple[BlueOnly, BlueOnly, BlueOnly, dict[str, Any]]:
        controller = self.environment_controller
        controller.step(actions, skip_valid_action_check, messages)
        reward, done = controller.reward["Blue"], controller.done
        observations, rewards, dones = BlueOnly(), BlueOnly(), BlueOnly()
        for agent in controller.agent_interfaces:
            observations[agent] = self.get_observation(agent)
            rewards[agent] = reward
            dones[agent] = done
        return observations, rewards, dones, {}

    def step(
        self,
        agent: str | None = None,
        action: Any = None,
        messages: dict[str, Any] | None = None,
        skip_valid_action_check: bool = False,
    ) -> Results:
        controller = self.environment_controller
        controller.step({} if agent is None else {agent: action}, skip_valid_action_check, messages)
        if agent is None:
            return Results(Observation().data)
        return Results(
            self.get_observation(agent),
            controller.done,
            round(sum(controller.get_reward(agent).values()), 1),
            action_space=self.get_action_space(agent),
            action=self.get_last_action(agent),
        )

    def start(self, steps: int, log_file: None = None, verbose: bool = False) -> bool:
        if log_file is not None:
            refuse("the log_file of start")
        controller = self.environment_controller
        for _ in range(steps):
            controller.step()
            if controller.done:
                break
        return controller.done

    def set_seed(self, seed: int) -> None:
        self.environment_controller.seed(int(seed))

    def get_observation(self, agent: str) -> Any:
        return self.environment_controller.agent_interfaces[agent].observe()

    def get_action_space(self, agent: str) -> Any:
        return self.environment_controller.get_action_space(agent)

    def get_message_space(self, agent: str) -> Any:
        return self.environment_controller.get_message_space(agent)

    def get_last_action(self, agent: str) -> Any:
        return self.environment_controller.get_last_action(agent)

    def get_true_state(self, info: dict[str, dict[str, Any]]) -> Raw:
        return self.environment_controller.get_true_state(info).data

    def get_agent_state(self, agent_name: str) -> Raw:
        return self.environment_controller.get_agent_state(agent_name).data

    def get_ip_map(self) -> Any:
        return self.environment_controller.hostname_ip_map

    def get_cidr_map(self) -> Any:
        return self.environment_controller.subnet_cidr_map

    def get_rewards(self) -> Any:
        return self.environment_controller.reward

    def get_attr(self, attribute: str) -> Any:
        return getattr(self, attribute, None)

    def get_agent_ids(self) -> list[str]:
        return self.agents

    @property
    def agents(self) -> list[str]:
        return list(self.environment_controller.state.agent_names)

    @property
    def active_agents(self) -> list[str]:
        return self.environment_controller.get_active_agents()

    @property
    def np_random(self) -> np.random.Generator:
        return self.environment_controller.np_random

    @property
    def unwrapped(self) -> "CybORG":
        return self

    def render(self, mode: str = "human") -> None:
        """Draws nothing, as in CybORG."""

    def close(self, **_: Any) -> None:
        self._link.close()
