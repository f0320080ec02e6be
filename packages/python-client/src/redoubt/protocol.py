"""The frames of docs/protocol.md."""

import json
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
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


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader = reader
        self._writer = writer

    def send(self, kind: Frame, payload: bytes = b"") -> None:
        self._writer.write(_HEADER.pack(len(payload), kind) + payload)
        self._writer.flush()

    def receive(self) -> tuple[int, bytes]:
        """The next frame's type and payload. Raises EOFError when the other end has hung up."""
        length, kind = _HEADER.unpack(self._read(_HEADER.size))
        payload = self._read(length)
        if kind == Frame.FAILURE:
            raise RedoubtError(json.loads(payload)["message"])
        return kind, payload

    def hello(self) -> Any:
        hello = json.loads(self.receive()[1])
        if hello["protocol"] != VERSION:
            raise RedoubtError("this package and the redoubt command are of different releases")
        return hello

    def _read(self, length: int) -> bytes:
        data = self._reader.read(length)
        if len(data) < length:
            raise EOFError
        return data


class Packet:
    """A payload made of arrays, end to end, in one buffer that is reused."""

    def __init__(self, *parts: tuple[str, Sequence[int]]) -> None:
        sizes = [np.dtype(dtype).itemsize * math.prod(shape) for dtype, shape in parts]
        self.buffer = bytearray(sum(sizes))
        self.arrays: list[NDArray[Any]] = [
            np.ndarray(tuple(shape), dtype, self.buffer, sum(sizes[:index]))
            for index, (dtype, shape) in enumerate(parts)
        ]

    def load(self, frame: tuple[int, bytes], size: int = 0) -> None:
        """`size` is that of `Hello`, which the cells of a frame of changes are counted by."""
        kind, payload = frame
        if kind != Frame.CHANGES:
            self.buffer[:] = payload
            return
        observations, live = self.arrays[0], self.arrays[-1]
        changes = np.frombuffer(payload, _CHANGE, (len(payload) - size) // _CHANGE.itemsize)
        first_mask_cell = size * observations[0].size
        if len(changes) and changes["cell"].max() >= first_mask_cell:
            in_masks = changes["cell"] >= first_mask_cell
            cells, values = changes["cell"][in_masks], changes["value"][in_masks]
            self.arrays[1].put(cells - first_mask_cell, values.astype(np.int8))
            changes = changes[~in_masks]
        observations.put(changes["cell"], changes["value"].astype(observations.dtype))
        live[:] = np.frombuffer(payload, live.dtype, len(live), len(payload) - size)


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

    @property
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

    def labels(self, first_mask: NDArray[np.int8]) -> list[str]:
        """The labels of one episode, given the mask at its start."""
        labels: list[str] = self.declared["action"]["labels"]
        masked = self.declared["action"].get("maskedLabels")
        if masked is None:
            return list(labels)
        return [
            labels[i] if allowed else masked[i] for i, allowed in enumerate(first_mask.tolist())
        ]
