"""Gymnasium spaces for what an environment declares."""

from typing import Any

import numpy as np
from gymnasium import spaces

from .protocol import AgentSpec


def array_space(declared: dict[str, Any]) -> spaces.Space[Any]:
    """Flat whole numbers are MultiDiscrete, as in the challenge. The rest are a Box."""
    shape = declared["shape"]
    low, high = np.zeros((2, int(np.prod(shape))))
    for field in declared["fields"].values():
        cells = slice(field["offset"], field["offset"] + field["length"])
        low[cells], high[cells] = field.get("low", 0), field["high"]
    if declared["type"] == "uint8" and len(shape) == 1:
        return spaces.MultiDiscrete(high.astype(np.int64) + 1)
    dtype = np.dtype(declared["type"]).type
    return spaces.Box(dtype(low.reshape(shape)), dtype(high.reshape(shape)), dtype=dtype)


def action_space(spec: AgentSpec) -> spaces.Space[Any]:
    sizes = spec.sizes.astype(np.int64)
    return spaces.Discrete(sizes[0]) if spec.is_discrete else spaces.MultiDiscrete(sizes)
