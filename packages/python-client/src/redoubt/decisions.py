"""Checks what an agent has decided, since an array would silently round or wrap a bad value."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .protocol import AgentSpec


def index(what: str, value: Any, size: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = -1
    if isinstance(value, bool) or not 0 <= number < size:
        raise ValueError(f"the {what} must be a whole number from 0 to {size - 1}, not {value!r}")
    return number


def checked_action(spec: AgentSpec, action: Any) -> int | NDArray[Any]:
    sizes = spec.sizes
    if spec.is_discrete:
        return index("action", action, int(sizes[0]))
    # A copy, since agents that take turns may share an array.
    parts = np.array(action)
    if parts.shape != sizes.shape:
        raise ValueError(f"the action must be a list of {len(sizes)} numbers")
    if parts.dtype.kind not in "iu" or (parts.astype(np.uint64) >= sizes).any():
        for part, size in zip(action, sizes.tolist(), strict=True):
            index("action", part, size)
    return parts


def checked_message(spec: AgentSpec, message: Any) -> int:
    """A number, or its bits with the lowest first, as the challenge gives them."""
    bits = spec.declared["messageBits"]
    if isinstance(message, Sequence | np.ndarray) and np.ndim(message) == 1:
        if len(message) != bits:
            raise ValueError(f"a message must have {bits} bits, not {len(message)}")
        return sum(1 << place for place, bit in enumerate(message) if bit)
    return index("message", message, 1 << bits)
