"""Gymnasium spaces for what an environment declares."""

from typing import Any

import numpy as np
from gymnasium import spaces

from .protocol import AgentSpec


def box_space(*arrays: dict[str, Any]) -> spaces.Box:
    """One that holds all those declared arrays, which are of one shape and type."""
    shape, dtype = arrays[0]["shape"], np.dtype(arrays[0]["type"]).type
    low, high = np.zeros((2, len(arrays), int(np.prod(shape))))
    for row, declared in enumerate(arrays):
        for field in declared["fields"].values():
            cells = row, slice(field["offset"], field["offset"] + field["length"])
            low[cells], high[cells] = field.get("low", 0), field["high"]
    bounds = (dtype(bound.reshape(shape)) for bound in (low.min(axis=0), high.max(axis=0)))
    return spaces.Box(*bounds, dtype=dtype)


def array_space(declared: dict[str, Any]) -> spaces.Space[Any]:
    """Flat whole numbers are MultiDiscrete, as in the challenge. The rest are a Box."""
    box = box_space(declared)
    if declared["type"] == "uint8" and len(box.shape) == 1:
        return spaces.MultiDiscrete(box.high.astype(np.int64) + 1)
    return box


def action_space(spec: AgentSpec) -> spaces.Space[Any]:
    sizes = spec.sizes.astype(np.int64)
    return spaces.Discrete(sizes[0]) if spec.is_discrete else spaces.MultiDiscrete(sizes)
