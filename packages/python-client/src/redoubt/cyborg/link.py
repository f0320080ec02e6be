"""Where the stand-in's episodes come from."""

import json
import os
from typing import Any, NamedTuple, Protocol

from ..protocol import Frame, Packet, check_version
from ..simulator import Connection
from .errors import refuse

_parse = json.JSONDecoder().raw_decode


class Tick(NamedTuple):
    #: The five flat observations, end to end.
    cells: bytes
    #: One for each defender.
    reports: list[dict[str, Any]]

    @staticmethod
    def of(observations: bytes, reports: bytes) -> "Tick":
        return Tick(observations, [rows[0] for rows in _parse(reports.decode())[0]])


class Link(Protocol):
    #: What the simulator declares about each defender.
    agents: list[dict[str, Any]]
    is_scored: bool

    def seed(self, seed: int) -> None:
        """Chooses the episodes that follow."""

    def start(self) -> Tick:
        """Starts the next episode."""

    def step(self, actions: bytes) -> Tick: ...

    def truth(self, asker: str) -> dict[str, Any]:
        """What no defender can see."""

    def close(self) -> None: ...


class _Payload(Packet):
    """A frame's bytes, as they came."""

    def load(self, kind: int, payload: bytes) -> None:
        self.payload = payload


class OwnSimulator:
    """A simulator of the user's own, which can be copied, pickled and forked."""

    is_scored = False

    def __init__(self, setup: dict[str, Any], seed: int) -> None:
        if "REDOUBT_AGENT" in os.environ:
            refuse("a second CybORG while it is scored", "use the one that wrap is given")
        self._connection = Connection({**setup, "readsReports": True}, os.getcwd())
        self.agents: list[dict[str, Any]] = check_version(self._connection.hello())["agents"]
        self._observe, self._reports = _Payload(), _Payload()
        self.seed(seed)

    def seed(self, seed: int) -> None:
        self._seed, self._next_episode = seed, 0

    def start(self) -> Tick:
        request = {"seed": str(self._seed), "slots": [0], "episodes": [self._next_episode]}
        self._next_episode += 1
        return self._ask(Frame.RESET, json.dumps(request).encode(), _Payload())

    def step(self, actions: bytes) -> Tick:
        return self._ask(Frame.ACTIONS, actions)

    def truth(self, asker: str) -> dict[str, Any]:
        answer = _Payload()
        self._connection.exchange(Frame.QUERY, b"details", answer)
        return dict(json.loads(answer.payload)[0])

    def close(self) -> None:
        self._connection.close()

    def _ask(self, kind: Frame, request: bytes, *first: Packet) -> Tick:
        self._connection.exchange(kind, request, *first, self._observe, self._reports)
        return Tick.of(self._observe.payload, self._reports.payload)
