"""Scores an entry as the challenge did. Usage: evaluation.py FOLDER SEED EPISODES"""

import sys
from importlib import import_module

from CybORG import CybORG
from CybORG.Agents import EnterpriseGreenAgent, FiniteStateRedAgent, SleepAgent
from CybORG.Simulator.Scenarios import EnterpriseScenarioGenerator

folder, seed, episodes = sys.argv[1:]
sys.path.insert(0, folder)
entry = import_module("submission").Submission
generator = EnterpriseScenarioGenerator(SleepAgent, FiniteStateRedAgent, EnterpriseGreenAgent, 500)
env = entry.wrap(CybORG(generator, "sim", seed=int(seed)))
scores = []
for _ in range(int(episodes)):
    observations, _ = env.reset()
    rewards = []
    while env.agents:
        actions = {
            name: agent.get_action(observations[name], env.action_space(name))
            for name, agent in entry.AGENTS.items()
        }
        observations, reward, *_ = env.step(actions)
        rewards.append(reward["blue_agent_0"])
    scores.append(sum(rewards[:-1]))
print(scores)
