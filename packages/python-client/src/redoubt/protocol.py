"""The frames of docs/protocol.md."""

import json
import math
import struct
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import accumulate, pairwise
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

VERSION = 1
_HEADER = struct.Struct("<II")
_CHANGE = np.dtype([("cell", "<u4"), ("value", "<f8")])


class RedoubtError(Exception):
    """The simulator refused something, or has gone."""


class Frame(IntEnum):
    HELLO = 1
    BEGIN = 2
    READY = 3
    OBSERVE = 4
    ACTIONS = 5
    LOG = 6
    FAILURE = 7
    RESET = 8
    MASKS = 9
    FEEDBACK = 10
    QUERY = 11
    CHANGES = 14
    SETUP = 15
    SAVE = 16
    RESTORE = 17
    REPORTS = 18


def check_version(hello: Any) -> Any:
    if hello["protocol"] != VERSION:
        raise RedoubtError("this package and the redoubt command are of different releases")
    return hello


# Looking up a member of an enum is slow.
_FAILURE, _CHANGES = int(Frame.FAILURE), int(Frame.CHANGES)


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader = reader
        self._writer = writer

    def send(self, kind: Frame, payload: bytes | bytearray = b"") -> None:
        self._writer.write(_HEADER.pack(len(payload), kind) + payload)
        self._writer.flush()

    def receive(self) -> tuple[int, bytes]:
        """The next frame's type and payload. Raises EOFError when the other end has hung up."""
        read = self._reader.read
        try:
            length, kind = _HEADER.unpack(read(8))
        except struct.error:
            raise EOFError from None
        payload = read(length)
        if len(payload) < length:
            raise EOFError
        if kind == _FAILURE:
            raise RedoubtError(json.loads(payload)["message"])
        return kind, payload

    def hello(self) -> Any:
        return check_version(json.loads(self.receive()[1]))


class Packet:
    """A payload made of arrays, end to end, in one buffer that is reused."""

    def __init__(self, *parts: tuple[str, Sequence[int]]) -> None:
        sizes = [np.dtype(dtype).itemsize * math.prod(shape) for dtype, shape in parts]
        self.buffer = bytearray(sum(sizes))
        self.arrays: list[NDArray[Any]] = [
            np.ndarray(tuple(shape), dtype, self.buffer, sum(sizes[:index]))
            for index, (dtype, shape) in enumerate(parts)
        ]
        self._sent: NDArray[Any] | None = None
        self._keeps_sent = False
        self._whole = b""
        self._is_undone = False

    def join(self, count: int) -> NDArray[Any]:
        """The first `count` arrays, which are of one type, as one that is flat."""
        return np.frombuffer(
            self.buffer, self.arrays[0].dtype, sum(a.size for a in self.arrays[:count])
        )

    def expect_changes(self, specs: Collection["AgentSpec"], size: int) -> None:
        """For an `Observe` of those agents. `size` is that of `Hello`, which cells count by."""
        self._size = size
        self._cells = self.join(len(specs))
        self._first_mask_cell = self._cells.size // len(self.arrays[-1]) * size
        # Users may write to an observation that is not sparse, so the changes go to a copy.
        self._keeps_sent = not any(spec.declared["observation"].get("isSparse") for spec in specs)

    def load(self, kind: int, payload: bytes) -> None:
        if kind == _CHANGES:
            self._change(payload)
        else:
            self.buffer[:] = self._whole = payload
            self._sent = None
        self._is_undone = False

    def undo_writes(self) -> None:
        """Puts back the observations that were sent. `load` does too, unless this just has."""
        if self._sent is not None:
            self._cells[:] = self._sent
            self._is_undone = True

    def as_sent(self) -> bytes:
        """The whole payload, whatever has been written to the arrays since."""
        if self._sent is not None:
            return self._sent.tobytes() + bytes(self.buffer[self._sent.nbytes :])
        return self._whole if self._keeps_sent and self._whole else bytes(self.buffer)

    def _change(self, payload: bytes) -> None:
        cells, live, first_mask_cell = self._cells, self.arrays[-1], self._first_mask_cell
        end = len(payload) - self._size
        changes = np.frombuffer(payload, _CHANGE, end // _CHANGE.itemsize)
        places, values = changes["cell"].astype(np.intp), changes["value"]
        if self._keeps_sent:
            if self._sent is None:
                self._sent = np.frombuffer(self._whole, cells.dtype, cells.size).copy()
            if not self._is_undone:
                self.undo_writes()
            self._sent[places] = cells[places] = values.astype(cells.dtype)
        else:
            in_masks = places >= first_mask_cell
            if in_masks.any():
                masks = self.arrays[1].reshape(-1)
                masks[places[in_masks] - first_mask_cell] = values[in_masks]
                places, values = places[~in_masks], values[~in_masks]
            cells[places] = values.astype(cells.dtype)
        live[:] = np.frombuffer(payload, live.dtype, len(live), end)


@dataclass(frozen=True)
class AgentSpec:
    """What the environment declares about one agent."""

    declared: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.declared["name"])

    @cached_property
    def sizes(self) -> NDArray[np.uint64]:
        return np.array(self.declared["action"]["sizes"], np.uint64)

    @cached_property
    def is_discrete(self) -> bool:
        return bool(self.declared["action"]["type"] == "discrete")

    @property
    def has_fixed_mask(self) -> bool:
        return bool(self.declared["action"]["mask"]["fixed"])

    def observations(self, count: int) -> tuple[str, list[int]]:
        observation = self.declared["observation"]
        return observation["type"], [count, *observation["shape"]]

    def masks(self, count: int) -> tuple[str, list[int]]:
        return "int8", [count, self.declared["action"]["mask"]["length"]]

    def actions(self, count: int) -> tuple[str, list[int]]:
        return "int32", [count] if self.is_discrete else [count, len(self.sizes)]

    def split_mask(self, mask: NDArray[np.int8]) -> dict[str, NDArray[np.int8]]:
        """A view of each of the mask's parts, in its shape."""
        return {
            name: np.ndarray(part["shape"], np.int8, mask, part["offset"])
            for name, part in self.declared["action"]["mask"]["parts"].items()
        }

    @cached_property
    def choice_slices(self) -> list[slice]:
        """Where each part of an action has its values, in a row of `choices`."""
        return [slice(*ends) for ends in pairwise(accumulate(self.sizes.tolist(), initial=0))]

    def choices(self, masks: NDArray[Any], idle: NDArray[Any] | None = None) -> NDArray[np.bool_]:
        """For rows of masks, the values that each part of an action may take, end to end.

        An agent that is not `idle` can only wait.
        """
        if self.is_discrete:
            choices = masks.astype(bool)
            if idle is not None and (timing := self.declared["action"].get("timing")):
                choices[~idle] = False
                choices[:, timing["wait"]] = True
            return choices
        choices = self._unlimited_choices.repeat(len(masks), axis=0)
        for into, source in self._limits:
            choices[:, into] |= masks[:, source]
        return choices.view(bool)

    def sample_mask(self, mask: NDArray[np.int8]) -> Any:
        """The mask in the form that the action space's `sample` takes."""
        if self.is_discrete:
            return mask.copy()
        choices = self.choices(mask[None]).view(np.int8)[0]
        return tuple([choices[part] for part in self.choice_slices])

    @cached_property
    def _limits(self) -> list[tuple[slice, slice]]:
        """Stretches of the choices, and those of the mask that allow them."""
        mask = self.declared["action"]["mask"]
        limits = []
        for into, names in zip(self.choice_slices, mask.get("limits", ()), strict=False):
            for name in names:
                offset, [length] = mask["parts"][name]["offset"], mask["parts"][name]["shape"]
                limits.append(
                    (slice(into.start, into.start + length), slice(offset, offset + length))
                )
        return limits

    @cached_property
    def _unlimited_choices(self) -> NDArray[np.int8]:
        limited = {into.start for into, _ in self._limits}
        is_free = [[part.start not in limited for part in self.choice_slices]]
        return np.array(is_free, np.int8).repeat(self.sizes.astype(np.intp), axis=1)

    def labels(self, first_mask: NDArray[np.int8]) -> list[str]:
        """The labels of one episode, given the mask at its start."""
        labels: list[str] = self.declared["action"]["labels"]
        masked = self.declared["action"].get("maskedLabels")
        if masked is None:
            return list(labels)
        return [
            labels[i] if allowed else masked[i] for i, allowed in enumerate(first_mask.tolist())
        ]
