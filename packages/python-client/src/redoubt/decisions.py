"""Checks what an agent has decided, since an array would silently round or wrap a bad value."""

import operator
from collections.abc import Callable, Sequence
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
    parts = np.asarray(action)
    if parts.shape != sizes.shape:
        raise ValueError(f"the action must be a list of {len(sizes)} numbers")
    if parts.dtype.kind not in "iu" or (parts.astype(np.uint64) >= sizes).any():
        for part, size in zip(action, sizes.tolist(), strict=True):
            index("action", part, size)
    # A copy, since agents that take turns may share an array.
    return parts.astype(np.int32)


def checked_message(spec: AgentSpec, message: Any) -> int:
    """A number, or its bits with the lowest first, as the challenge gives them."""
    bits = spec.declared["messageBits"]
    if isinstance(message, Sequence | np.ndarray) and np.ndim(message) == 1:
        if len(message) != bits:
            raise ValueError(f"a message must have {bits} bits, not {len(message)}")
        return sum(1 << place for place, bit in enumerate(message) if bit)
    return index("message", message, 1 << bits)


def blame(error: BaseException, slot: int) -> None:
    """Marks the error with the row of the episode that it arose in."""
    vars(error)["redoubt_slot"] = slot


def blamed_slot(error: BaseException) -> int | None:
    return vars(error).get("redoubt_slot")


def write_decisions(
    spec: AgentSpec, decided: Any, live: NDArray[Any], actions: NDArray[Any], messages: NDArray[Any]
) -> None:
    """Checks what a batched agent has returned for its live rows, and writes it to the arrays."""
    if not isinstance(decided, dict):
        decided = {"action": decided}
    _write("action", decided.get("action"), spec.sizes, live, actions)
    if "message" in decided:
        sizes = np.array([1 << spec.declared["messageBits"]], np.uint64)
        _write("message", decided["message"], sizes, live, messages)
    else:
        messages[:] = 0


def _write(
    what: str, values: Any, sizes: NDArray[np.uint64], live: NDArray[Any], into: NDArray[Any]
) -> None:
    given = np.asarray(values)
    if given.shape != into.shape or given.dtype.kind not in "iu":
        raise ValueError(
            f"the {what}s must be whole numbers in the shape {into.shape},"
            f" not {given.dtype} in the shape {given.shape}"
        )
    rows = given.reshape(len(live), -1)
    is_wrong = rows.astype(np.uint64) >= sizes
    if is_wrong.any():
        for slot, part in np.argwhere(is_wrong & live[:, None]).tolist():
            try:
                index(what, rows[slot, part].item(), int(sizes[part]))
            except ValueError as error:
                blame(error, slot)
                raise
    into[...] = given


class InTurn:
    """Agents that each play one episode, as one batched agent."""

    def __init__(self, spec: AgentSpec, acts: Sequence[Callable[..., Any]]) -> None:
        self._spec, self._acts = spec, acts
        self._size = int(spec.sizes[0]) if spec.is_discrete else 0
        blank = np.zeros(spec.actions(len(acts))[1], np.int32)
        self._chosen: list[Any] = blank.tolist() if spec.is_discrete else list(blank)
        self._rows: list[tuple[Any, ...]] = []

    def act(self, observations: NDArray[Any], masks: NDArray[Any], live: NDArray[Any]) -> Any:
        """It must be given the same arrays every time."""
        self._rows = rows = self._rows or list(zip(self._acts, observations, masks, strict=True))
        spec, size, chosen = self._spec, self._size, self._chosen
        decided: dict[str, Any] = {"action": chosen}
        for slot in np.flatnonzero(live).tolist():
            try:
                act, observation, mask = rows[slot]
                action = act(observation, mask)
                if type(action) is not int or not 0 <= action < size:
                    if isinstance(action, dict):
                        if "message" not in decided:
                            decided["message"] = [0] * len(chosen)
                        decided["message"][slot] = checked_message(spec, action.get("message", 0))
                        action = action.get("action")
                    action = checked_action(spec, action)
                chosen[slot] = action
            except BaseException as error:
                blame(error, slot)
                raise
        return decided
