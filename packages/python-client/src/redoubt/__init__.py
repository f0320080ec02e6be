"""Write Redoubt agents in Python, and drive its simulator from Python."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from .agent import Agent, AgentContext, BatchedAgent, run, run_batched, run_challenge_agent
from .protocol import RedoubtError

if TYPE_CHECKING:
    from .batch import Batch, Snapshot
    from .bundling import bundle
    from .evaluation import Evaluation, evaluate
    from .parallel import ParallelEnv
    from .replay import Replay
    from .single import CoverageEnv, Env
    from .vector import VectorEnv

__all__ = [
    "Agent",
    "AgentContext",
    "Batch",
    "BatchedAgent",
    "CoverageEnv",
    "Env",
    "Evaluation",
    "ParallelEnv",
    "RedoubtError",
    "Replay",
    "Snapshot",
    "VectorEnv",
    "bundle",
    "evaluate",
    "run",
    "run_batched",
    "run_challenge_agent",
]

# An agent's processes start once a chunk, and need none of these, nor Gymnasium.
_ON_DEMAND = {
    "Batch": ".batch",
    "CoverageEnv": ".single",
    "Env": ".single",
    "Evaluation": ".evaluation",
    "ParallelEnv": ".parallel",
    "Replay": ".replay",
    "Snapshot": ".batch",
    "VectorEnv": ".vector",
    "bundle": ".bundling",
    "evaluate": ".evaluation",
}

if "REDOUBT_AGENT" not in os.environ and find_spec("gymnasium"):
    import_module(".registration", __name__)


def __getattr__(name: str) -> Any:
    if name in _ON_DEMAND:
        return getattr(import_module(_ON_DEMAND[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
