"""Plain functions and trained models, as things to score and to bundle."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pickle import loads
from types import SimpleNamespace
from typing import Any

import numpy as np

from .agent import AgentContext, run_batched
from .decisions import InTurn
from .models import Act, Array, Model, model_of
from .protocol import AgentSpec

POLICY_FILE = "policy.pickle"


@dataclass(frozen=True)
class Function:
    """`act(observation, mask)`, for one episode or, if it is batched, for rows of them."""

    act: Callable[[Array, Array], Any]
    is_batched: bool

    def start(self, spec: AgentSpec, count: int, _rng: np.random.Generator) -> Act:
        if self.is_batched:
            return lambda observations, masks, _live: self.act(observations, masks)
        return InTurn(spec, [self.act] * count).act


Policy = Model | Function


def policy_of(agent: Any, batched: bool, deterministic: bool) -> Policy:
    if model := model_of(agent, deterministic):
        return model
    if not callable(agent) or isinstance(agent, type):
        raise TypeError(
            "the agent must be a function of an observation and a mask, a torch module"
            f" or a Stable-Baselines3 model, not {agent!r}"
        )
    return Function(agent, batched)


def run_policy() -> None:
    """Runs the policy of a bundle that `redoubt.bundle` wrote."""
    policy = loads(Path(POLICY_FILE).read_bytes())

    def create_agent(contexts: list[AgentContext]) -> Any:
        rng = np.random.default_rng(int(contexts[0].random() * 2**32))
        return SimpleNamespace(act=policy.start(contexts[0].spec, len(contexts), rng))

    run_batched(create_agent)
