"""Times two loops that are written for CybORG, on the original and on the stand-in.

Usage: python cyborg-loops.py   in an environment that has both CybORG and redoubt.
"""

import json
import os
import random
import subprocess
import sys
import time

STEPS = 499


def raw_loop(cyborg, wrapper, draw):
    wrapper.reset()
    choices = {agent: wrapper.actions(agent) for agent in wrapper.possible_agents}
    for _ in range(STEPS):
        cyborg.parallel_step({agent: draw.choice(own) for agent, own in choices.items()})
        for agent in choices:
            for facts in cyborg.get_observation(agent).values():
                if isinstance(facts, dict):
                    len(facts.get("Processes", ()))


def flat_loop(cyborg, wrapper, draw):
    sizes = {agent: int(wrapper.action_space(agent).n) for agent in wrapper.possible_agents}
    wrapper.reset()
    for _ in range(STEPS):
        wrapper.step({agent: draw.randrange(size) for agent, size in sizes.items()})


def cpu_seconds():
    """Of this process and its simulator, on Linux."""
    with open(f"/proc/self/task/{os.getpid()}/children") as listed:
        children = listed.read().split()
    ticks = 0
    for child in children:
        with open(f"/proc/{child}/stat") as stat:
            ticks += sum(map(int, stat.read().rpartition(")")[2].split()[11:13]))
    return time.process_time() + ticks / os.sysconf("SC_CLK_TCK")


def measure(episodes):
    from CybORG import CybORG
    from CybORG.Agents import EnterpriseGreenAgent, FiniteStateRedAgent, SleepAgent
    from CybORG.Agents.Wrappers import BlueFlatWrapper
    from CybORG.Simulator.Scenarios import EnterpriseScenarioGenerator

    generator = EnterpriseScenarioGenerator(
        SleepAgent, FiniteStateRedAgent, EnterpriseGreenAgent, 500
    )
    cyborg, draw = CybORG(generator, seed=1), random.Random(1)
    wrapper = BlueFlatWrapper(cyborg)
    rates = {}
    for loop in (raw_loop, flat_loop):
        start = cpu_seconds()
        for _ in range(episodes):
            loop(cyborg, wrapper, draw)
        rates[loop.__name__] = episodes * STEPS / (cpu_seconds() - start)
    return rates


def run(*prefix, episodes):
    command = [sys.executable, *prefix, __file__, str(episodes)]
    return json.loads(subprocess.check_output(command).splitlines()[-1])


if len(sys.argv) > 1:
    print(json.dumps(measure(int(sys.argv[1]))))
else:
    there, here = run(episodes=1), run("-m", "redoubt.cyborg", episodes=40)
    for name, rate in there.items():
        print(f"{name}: {rate:.1f} and {here[name]:.0f} steps/s: {here[name] / rate:.0f} times")
