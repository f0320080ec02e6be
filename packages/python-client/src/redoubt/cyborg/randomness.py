"""Where generators that the user has not seeded get their seeds."""

import numpy as np

_source: np.random.Generator | None = None


def make_repeatable(seed: int) -> None:
    global _source
    _source = np.random.default_rng(seed)


def new_seed() -> int:
    return int((_source or np.random.default_rng()).integers(2**63))
