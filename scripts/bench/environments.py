"""One measurement of the Python client. Prints steps a second."""

import sys
import time

import numpy as np

import redoubt

TICKS = 498
scenario = sys.argv[1]
size, rounds = map(int, sys.argv[2:])

if scenario == "cage4":
    env = redoubt.ParallelEnv() if size == 1 else redoubt.Batch(size)
    agents = env.possible_agents if size == 1 else env.agents
    restores = {agent: [host["restore"] for host in env.layout(agent)["hosts"]] for agent in agents}

    def actions(tick):
        """Every defender restores its slots in turn. A batch gives one number to every episode."""
        chosen = {agent: menu[tick // 5 % len(menu)] for agent, menu in restores.items()}
        return chosen

else:
    env = redoubt.Env(scenario) if size == 1 else redoubt.Batch(size, scenario)
    # Inputs that enter the toy's loop, or the first node's local vulnerabilities in turn.
    is_toy = scenario.startswith("Fuzz")
    rows = [
        [42, tick % 64] + [0] * 6 if is_toy else [0, 0, 0, tick % 5, 0] for tick in range(TICKS)
    ]

    def actions(tick):
        return rows[tick] if size == 1 else {env.agents[0]: np.tile(rows[tick], (size, 1))}


started = time.perf_counter()
for _ in range(rounds):
    env.reset()
    for tick in range(TICKS):
        env.step(actions(tick))
print(size * rounds * TICKS / (time.perf_counter() - started))
env.close()
