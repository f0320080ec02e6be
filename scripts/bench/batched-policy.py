"""Scores one torch network, confined, for all episodes at once and for one episode at a time.

Usage: python batched-policy.py   in an environment that has both torch and redoubt.
"""

import tempfile
import time

import torch

import redoubt

EPISODES = 100
WRAPPERS = "aligned-padding"

with redoubt.ParallelEnv(wrappers=WRAPPERS) as env:
    agent = env.possible_agents[0]
    (inputs,), choices = env.observation_space(agent).shape, int(env.action_space(agent).n)
nn = torch.nn
torch.manual_seed(0)
network = nn.Sequential(
    nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, choices)
)


def act(observations, masks):
    """For one row or many. As a function, it keeps torch, where a bare network would be numpy's."""
    with torch.inference_mode():
        logits = network(torch.tensor(observations, dtype=torch.float32))
        return logits.masked_fill(torch.tensor(masks) == 0, -torch.inf).argmax(-1).numpy()


def seconds_to_score(policy, batched):
    with tempfile.TemporaryDirectory() as folder:
        redoubt.bundle(policy, folder, name="timed", wrappers=WRAPPERS, batched=batched)
        started = time.perf_counter()
        result = redoubt.evaluate(folder, episodes=EPISODES, limits={"memoryMb": 4096})
        seconds = time.perf_counter() - started
    print(f"{seconds:.1f} s for {result}", flush=True)
    return seconds


print(f"{seconds_to_score(act, False) / seconds_to_score(act, True):.1f} times")
