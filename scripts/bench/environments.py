"""One measurement of the Python client, with every defender restoring its slots in turn."""

import sys
import time

import numpy as np

import redoubt

size, rounds = map(int, sys.argv[1:])
env = redoubt.ParallelEnv() if size == 1 else redoubt.Batch(size)
agents = env.possible_agents if size == 1 else env.agents
restores = {agent: [host["restore"] for host in env.layout(agent)["hosts"]] for agent in agents}

started = time.perf_counter()
for _ in range(rounds):
    env.reset()
    for tick in range(498):
        chosen = {agent: menu[tick // 5 % len(menu)] for agent, menu in restores.items()}
        env.step(
            chosen if size == 1 else {a: np.full(size, action) for a, action in chosen.items()}
        )
print(size * rounds * 498 / (time.perf_counter() - started))
env.close()
