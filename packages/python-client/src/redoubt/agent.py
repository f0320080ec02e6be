"""Runs a Python agent as a `command` bundle."""

import json
import random
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .decisions import InTurn, blame, blamed_slot, write_decisions
from .protocol import AgentSpec, Channel, Frame, Packet

_WORD = 0xFFFFFFFF
_PROTOCOL_FD = 3


class AgentContext:
    """What an agent is told when an episode starts."""

    def __init__(self, spec: AgentSpec, mask: NDArray[np.int8], stream: list[int]) -> None:
        self.spec = spec
        self.agent = spec.name
        self.action_labels = spec.labels(mask)
        self.layout: dict[str, Any] = spec.declared["layout"]
        #: What came with the latest observation, under the wrapper `raw-events`.
        self.report: dict[str, Any] | None = None
        self._stream = stream

    def random(self) -> float:
        """Seeded, in [0, 1): the very numbers that a TypeScript agent would get."""
        a, b, c, counter = self._stream
        result = (a + b + counter) & _WORD
        rotated = (c << 21 | c >> 11) + result
        self._stream = [b ^ b >> 9, c * 9 & _WORD, rotated & _WORD, counter + 1 & _WORD]
        return result / 2**32


class Agent(Protocol):
    def act(self, observation: NDArray[Any], mask: NDArray[np.int8], /) -> Any:
        """Returns an action, or `{"action": ..., "message": ...}`. The arrays are reused."""


class BatchedAgent(Protocol):
    def act(
        self, observations: NDArray[Any], masks: NDArray[np.int8], live: NDArray[np.bool_], /
    ) -> Any:
        """Returns a row of actions, or `{"action": ..., "message": ...}` with a row in each."""


def run(create_agent: Callable[[AgentContext], Agent]) -> None:
    """Plays the episodes that Redoubt sends, with a new agent for each."""
    run_batched(lambda contexts: InTurn(contexts[0].spec, _create_each(contexts, create_agent)))


def run_batched(create_agent: Callable[[list[AgentContext]], BatchedAgent]) -> None:
    """Plays the episodes that Redoubt sends, with one agent for them all."""
    serve(lambda channel, hello: _play(channel, hello, create_agent))


def serve(play: Callable[[Channel, dict[str, Any]], None]) -> None:
    """Connects `play` to the runner, and tells the runner if it fails."""
    try:
        channel = Channel(open(_PROTOCOL_FD, "rb", closefd=False), open(_PROTOCOL_FD, "wb"))
    except OSError:
        sys.exit('This is an agent. Run it with "redoubt evaluate <its folder>".')
    hello = channel.hello()
    try:
        play(channel, hello)
    except BaseException as error:  # KeyboardInterrupt too: the runner is asking where we are.
        if not isinstance(error, KeyboardInterrupt):
            traceback.print_exc()
        channel.send(Frame.FAILURE, json.dumps(_describe(error)).encode())
        sys.exit(1)


def run_challenge_agent(create_agent: Callable[[str], Any]) -> None:
    """Runs a class written for the challenge, with `get_action(observation, action_space)`.

    `create_agent` is called with the defender's name, once for each episode.
    """
    from .spaces import action_space

    class Adapter:
        def __init__(self, context: AgentContext) -> None:
            self._agent = create_agent(context.agent)
            self._space = action_space(context.spec)
            self._space.seed(int(context.random() * 2**32))

        def act(self, observation: NDArray[Any], _mask: NDArray[np.int8]) -> Any:
            return self._agent.get_action(observation.astype(np.int64), self._space)

    run(Adapter)


def seed_libraries(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


def _create_each(
    contexts: list[AgentContext], create_agent: Callable[[AgentContext], Agent]
) -> list[Callable[..., Any]]:
    acts = []
    try:
        for context in contexts:
            acts.append(create_agent(context).act)
    except BaseException as error:
        blame(error, len(acts))
        raise
    return acts


def _play(
    channel: Channel,
    hello: dict[str, Any],
    create_agent: Callable[[list[AgentContext]], BatchedAgent],
) -> None:
    spec = AgentSpec(hello["agents"][0])
    kind, payload = channel.receive()
    count = int.from_bytes(payload[:4], "little")
    begin = Packet(("uint32", [1]), ("uint32", [count, 4]), spec.masks(count))
    begin.load(kind, payload)
    _, streams, first_masks = begin.arrays
    seed_libraries(int(streams[0].sum()) & _WORD)
    starts = zip(first_masks, streams.tolist(), strict=True)
    contexts = [AgentContext(spec, mask, stream) for mask, stream in starts]
    act = create_agent(list(contexts)).act

    changing_masks = [] if spec.has_fixed_mask else [spec.masks(count)]
    observe = Packet(spec.observations(count), *changing_masks, ("bool", [count]))
    observe.expect_changes([spec], hello["size"])
    observations, live = observe.arrays[0], observe.arrays[-1]
    masks = first_masks.copy() if spec.has_fixed_mask else observe.arrays[1]
    reply = Packet(spec.actions(count), ("uint8", [count]))

    channel.send(Frame.READY)
    while frame := _next_tick(channel):
        if frame[0] == Frame.REPORTS:
            for context, report in zip(contexts, json.loads(frame[1])[0], strict=False):
                context.report = report
            continue
        observe.load(*frame)
        if spec.has_fixed_mask:
            masks[:] = first_masks
        write_decisions(spec, act(observations, masks, live), live, *reply.arrays)
        channel.send(Frame.ACTIONS, reply.buffer)


def _next_tick(channel: Channel) -> tuple[int, bytes] | None:
    with suppress(EOFError):
        return channel.receive()
    return None


def _describe(error: BaseException) -> dict[str, object]:
    """The error, and the innermost line of the bundle's own code that it passed through."""
    bundle = Path.cwd()
    own = [
        f"{path.relative_to(bundle)}:{frame.lineno}"
        for frame in traceback.extract_tb(error.__traceback__)
        if (path := Path(frame.filename).absolute()).is_relative_to(bundle) and path.exists()
    ]
    return {
        "message": f"{type(error).__name__}: {error}"[:1000],
        "at": own[-1] if own else None,
        "slot": blamed_slot(error),
        "isOutOfMemory": isinstance(error, MemoryError),
    }
