"""Scores one torch network, for all episodes at once and for one episode at a time.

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
torch.set_num_threads(1)
network = nn.Sequential(
    nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, choices)
)


def act(observations, masks):
    """For one row or many. As a function, it keeps torch, where a bare network would be numpy's."""
    with torch.inference_mode():
        logits = network(torch.tensor(observations, dtype=torch.float32))
        return logits.masked_fill(torch.tensor(masks) == 0, -torch.inf).argmax(-1).numpy()


def report(title, *agent, **options):
    started = time.perf_counter()
    result = redoubt.evaluate(*agent, episodes=EPISODES, **options)
    print(f"{title}: {time.perf_counter() - started:.2f} s for {result}", flush=True)


for title, policy, options in [
    ("one episode at a time", act, {}),
    ("batched, in torch", act, {"batched": True}),
    ("the network itself", network, {"deterministic": True}),
]:
    report(f"{title}, in this process", policy, wrappers=WRAPPERS, **options)
    with tempfile.TemporaryDirectory() as folder:
        redoubt.bundle(policy, folder, name="timed", wrappers=WRAPPERS, **options)
        report(f"{title}, confined", folder)
