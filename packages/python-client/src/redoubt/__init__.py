"""Write Redoubt agents in Python, and drive its simulator from Python."""

from typing import TYPE_CHECKING, Any

from .agent import Agent, AgentContext, run, run_challenge_agent
from .batch import Batch
from .protocol import RedoubtError

if TYPE_CHECKING:
    from .parallel import ParallelEnv

__all__ = [
    "Agent",
    "AgentContext",
    "Batch",
    "ParallelEnv",
    "RedoubtError",
    "run",
    "run_challenge_agent",
]


def __getattr__(name: str) -> Any:
    # Loaded on demand: an agent's processes start once a chunk, and need no Gymnasium.
    if name == "ParallelEnv":
        from .parallel import ParallelEnv

        return ParallelEnv
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
