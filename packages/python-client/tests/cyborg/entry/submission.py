"""An entry in the challenge's own form, which uses what real ones do."""

from CybORG.Agents import BaseAgent
from CybORG.Agents.Wrappers import EnterpriseMAE
from CybORG.Simulator.Actions import Analyse, DeployDecoy, Restore, Sleep

STEPS_ASKED = 499


class Sweeper(BaseAgent):
    """Restores a host that has a file or touches a decoy, and otherwise analyses each in turn."""

    def __init__(self, name):
        super().__init__(name)
        self.calls = 0

    def get_action(self, observation, action_space):
        raw, owners = observation
        if self.calls % STEPS_ASKED == 0:
            self.hosts = [host for host in raw if "_host_" in host]
            self.suspects, self.turn = [], 0
        self.calls += 1
        for host in self.hosts:
            facts = raw.get(host, {})
            links = [
                each
                for found in facts.get("Processes", [])
                for each in found.get("Connections", [])
            ]
            sources = [
                owners[each["remote_address"]] for each in links if each.get("local_port") == 443
            ]
            self.suspects += [host] * ("Files" in facts) + sources
        self.suspects = [host for host in dict.fromkeys(self.suspects) if host in self.hosts]
        if raw["success"].name == "IN_PROGRESS":
            return Sleep()
        if self.suspects:
            return Restore(0, self.name, self.suspects.pop(0))
        self.turn += 1
        kind = DeployDecoy if self.turn <= len(self.hosts) else Analyse
        return kind(session=0, agent=self.name, hostname=self.hosts[self.turn % len(self.hosts)])


class RawWrapper(EnterpriseMAE):
    def observation_change(self, agent_name, observation):
        return observation, self.owners

    def reset(self):
        self.owners = {}
        first = super().reset()
        for host, facts in self.env.environment_controller.init_state.items():
            if host != "success":
                self.owners[facts["Interface"][0]["ip_address"]] = host
        return first


class Submission:
    NAME: str = "Sweeper"
    TEAM: str = "Tests"
    TECHNIQUE: str = "Decoys, then a round robin"
    AGENTS = {f"blue_agent_{number}": Sweeper(f"blue_agent_{number}") for number in range(5)}

    def wrap(env):
        return RawWrapper(env)
