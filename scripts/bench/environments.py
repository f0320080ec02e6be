"""One measurement of the Python client. Prints steps a second."""

import sys
import time

import numpy as np

import redoubt

TICKS = 498
scenario = sys.argv[1]
size, rounds = map(int, sys.argv[2:])

if scenario in ("cage4", "mixed"):
    env = redoubt.ParallelEnv() if size == 1 else redoubt.Batch(size)
    layouts = {a: env.layout(a) for a in (env.possible_agents if size == 1 else env.agents)}

    def action_of(layout, tick):
        """Restores in turn, or a mix of all the actions that differs between slots."""
        if scenario == "cage4":
            return layout["hosts"][tick // 5 % len(layout["hosts"])]["restore"]
        slots = np.arange(size, dtype=np.int32)
        return ((tick + 1) * (slots + 7919) * 31 + tick * tick) % 10_007 % len(layout["actions"])

    plan = [{a: action_of(each, tick) for a, each in layouts.items()} for tick in range(TICKS)]
    actions = plan.__getitem__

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
