"""Scores a bundle or a function, with every episode's figures."""

import hashlib
import math
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .batch import Batch, Scenario, Seed
from .decisions import write_decisions
from .policies import Policy, policy_of
from .simulator import Simulator

_BATCH_SIZE = 100
Column = NDArray[np.float64]


@dataclass(frozen=True, repr=False)
class Evaluation:
    #: Each episode's value of the arena's metric, in order.
    scores: Column
    #: A column for each figure, with a row for each episode: give it to `pandas.DataFrame`.
    figures: dict[str, Column]

    @property
    def mean(self) -> float:
        return float(self.scores.mean())

    @property
    def standard_error(self) -> float:
        count = len(self.scores)
        return float(self.scores.std(ddof=1)) / math.sqrt(count) if count > 1 else math.nan

    def __repr__(self) -> str:
        return f"<{self.mean:.1f} ± {self.standard_error:.1f} over {len(self.scores)} episodes>"


def evaluate(
    agent: Any,
    scenario: Scenario | None = None,
    red: str | None = None,
    wrappers: str | Sequence[str] = (),
    *,
    defender: str | None = None,
    side: str | None = None,
    blue: str | None = None,
    episodes: int = 100,
    seed: Seed = 0,
    max_steps: int | None = None,
    batched: bool = False,
    deterministic: bool = False,
    workers: int | None = None,
    trust: bool = False,
    limits: Mapping[str, float] | None = None,
) -> Evaluation:
    """Plays the episodes of `redoubt evaluate`, and stores nothing.

    A bundle's name or path is played confined, with this Python's packages. A function, a torch
    module or a Stable-Baselines3 model is played in this process.
    """
    if isinstance(agent, str | os.PathLike):
        if wrappers:
            raise ValueError("a bundle names its own wrappers, in its submission.json")
        game = {"scenario": scenario, "red": red or defender, "blue": blue, "maxSteps": max_steps}
        run = {"episodes": episodes, "seed": str(seed), "limits": limits}
        machine = {"workers": workers, "trust": trust, "python": sys.executable}
        simulator = Simulator({"bundle": agent, **game, **run, **machine})
        simulator.stop()
        answer = simulator.answer
        print(answer["log"], end="", file=sys.stderr)
        figures = {name: np.array(column, float) for name, column in answer["figures"].items()}
        return Evaluation(np.array(answer["scores"], float), figures)

    if not isinstance(episodes, int | np.integer) or episodes < 1:
        raise ValueError(f"episodes must be a whole number from 1, not {episodes!r}")
    policy = policy_of(agent, batched, deterministic)
    rng = np.random.default_rng(list(hashlib.sha256(str(seed).encode()).digest()))
    size = min(episodes, _BATCH_SIZE)
    if side == "both":
        raise ValueError("an agent is evaluated on one side; choose it")
    seats: dict[str, Any] = {"side": side, "blue": blue, "trust": trust}
    with Batch(size, scenario, red or defender, wrappers, seed, max_steps, **seats) as batch:
        chunks = [
            _play(batch, policy, min(size, episodes - first), rng)
            for first in range(0, episodes, size)
        ]
    figures = {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}
    return Evaluation(figures[batch.spec["metric"]], figures)


def _play(batch: Batch, policy: Policy, count: int, rng: np.random.Generator) -> dict[str, Column]:
    # Every slot, since an opposing bundle starts its episodes together.
    batch.reset()
    live, specs = batch.live[:count], batch.agent_specs
    acts = {agent: policy.start(spec, count, rng) for agent, spec in specs.items()}
    actions = {a: np.zeros(spec.actions(batch.size)[1], np.int32) for a, spec in specs.items()}
    messages = {agent: np.zeros(batch.size, np.uint8) for agent in specs}
    while live.any():
        for agent, act in acts.items():
            decided = act(batch.observations[agent][:count], batch.masks[agent][:count], live)
            into = actions[agent][:count], messages[agent][:count]
            write_decisions(specs[agent], decided, live, *into)
        batch.step(actions, messages)
    return {name: column[:count] for name, column in batch.figures().items()}
