"""Write Redoubt agents in Python, and drive its simulator from Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .agent import Agent, AgentContext, run, run_challenge_agent
from .batch import Batch
from .protocol import RedoubtError

if TYPE_CHECKING:
    from .parallel import ParallelEnv
    from .single import CoverageEnv, Env

__all__ = [
    "Agent",
    "AgentContext",
    "Batch",
    "CoverageEnv",
    "Env",
    "ParallelEnv",
    "RedoubtError",
    "run",
    "run_challenge_agent",
]

_GYMNASIUM_MODULES = {"ParallelEnv": ".parallel", "Env": ".single", "CoverageEnv": ".single"}


def __getattr__(name: str) -> Any:
    # Loaded on demand: an agent's processes start once a chunk, and need no Gymnasium.
    if name in _GYMNASIUM_MODULES:
        return getattr(import_module(_GYMNASIUM_MODULES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
