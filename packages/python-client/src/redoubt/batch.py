"""Many episodes at once, as numpy arrays."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .protocol import AgentSpec, Channel, Frame, Packet, RedoubtError

Seed = int | str


def _find_command() -> list[str]:
    """The redoubt command: as set, or of the installation that this file is in, or on PATH."""
    if "REDOUBT_COMMAND" in os.environ:
        return [os.environ["REDOUBT_COMMAND"]]
    beside = Path(__file__).parent.joinpath("../../../../dist/cli.js").resolve()
    if beside.exists() and beside.with_name("module-host.cjs").exists():
        return ["node", str(beside)]
    found = shutil.which("redoubt")
    if found is None:
        raise RedoubtError("the redoubt command is not on PATH; set REDOUBT_COMMAND to its path")
    return [found]


class Batch:
    """`size` episodes that step together, in a simulator process of their own.

    Every array has one row for each slot, and is updated in place: copy any that you keep.
    """

    def __init__(
        self,
        size: int,
        scenario: str | os.PathLike[str] | None = None,
        red: str | None = None,
        wrappers: Sequence[str] = (),
        seed: Seed = 0,
        max_steps: int | None = None,
    ) -> None:
        flags = {"size": size, "scenario": scenario, "red": red, "wrappers": ",".join(wrappers)}
        flags["max-steps"] = max_steps
        given = [f"--{flag}={value}" for flag, value in flags.items() if value not in (None, "")]
        pipe = subprocess.PIPE
        # In a session of its own, so that Ctrl-C in a notebook leaves it running.
        self._process = subprocess.Popen(
            [*_find_command(), "simulate", *given],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._channel = Channel(self._process.stdout, self._process.stdin)
        self._is_exchanging = False
        try:
            self.spec: dict[str, Any] = self._channel.hello()
        except EOFError:
            raise self._gone() from None

        self.size = size
        self.agent_specs = {agent["name"]: AgentSpec(agent) for agent in self.spec["agents"]}
        self.agents = list(self.agent_specs)
        self._seed = seed
        self._next_episode = 0
        self._allocate()

    def _allocate(self) -> None:
        size, specs = self.size, self.agent_specs.values()
        team = len(specs)
        flags = ("bool", [size])
        changing = [spec for spec in specs if not spec.has_fixed_mask]
        self._masks = Packet(*(spec.masks(size) for spec in specs))
        self._observe = Packet(
            *(spec.observations(size) for spec in specs),
            *(spec.masks(size) for spec in changing),
            flags,
        )
        self._feedback = Packet(
            ("float64", [size]), ("float64", [team, size]), ("bool", [team, size]), flags, flags
        )
        self._reply = Packet(*(spec.actions(size) for spec in specs), ("uint8", [team, size]))

        def by_agent(arrays: Iterable[NDArray[Any]]) -> dict[str, NDArray[Any]]:
            return dict(zip(self.agents, arrays, strict=False))

        self.observations = by_agent(self._observe.arrays)
        self.masks = by_agent(self._masks.arrays)
        for spec, masks in zip(changing, self._observe.arrays[team:], strict=False):
            self.masks[spec.name] = masks
        self.live = self._observe.arrays[-1]
        self.rewards, own_rewards, idle, self.terminated, self.truncated = self._feedback.arrays
        self.own_rewards = by_agent(own_rewards)
        self.idle = by_agent(idle)
        self._actions = by_agent(self._reply.arrays)
        self._messages = by_agent(self._reply.arrays[-1])
        self._has_messages = False

    def reset(
        self,
        seed: Seed | None = None,
        slots: Iterable[int] | None = None,
        episode: int | None = None,
    ) -> dict[str, NDArray[Any]]:
        """Starts the seed's next episodes in `slots`, all by default.

        A new `seed` starts again from its episode 0, and `episode` from that one.
        """
        chosen = list(range(self.size)) if slots is None else [int(slot) for slot in slots]
        first = int(episode) if episode is not None else self._next_episode if seed is None else 0
        self._seed = self._seed if seed is None else seed
        request = {
            "seed": str(self._seed),
            "slots": chosen,
            "episodes": list(range(first, first + len(chosen))),
        }
        self._exchange(
            Frame.RESET, json.dumps(request).encode(), self._masks, self._observe, self._feedback
        )
        self._next_episode = first + len(chosen)
        return self.observations

    def step(
        self, actions: Mapping[str, ArrayLike], messages: Mapping[str, ArrayLike] | None = None
    ) -> tuple[dict[str, NDArray[Any]], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        """Returns the observations, the team's rewards, and the terminated and truncated flags.

        A slot whose episode has ended stands still until it is reset.
        """
        for agent, into in self._actions.items():
            _copy_whole_numbers(f"the actions of {agent}", actions[agent], into)
        if messages or self._has_messages:
            self._reply.arrays[-1][:] = 0
            self._has_messages = bool(messages)
            for agent, values in (messages or {}).items():
                _copy_whole_numbers(f"the messages of {agent}", values, self._messages[agent])
        self._exchange(Frame.ACTIONS, bytes(self._reply.buffer), self._observe, self._feedback)
        return self.observations, self.rewards, self.terminated, self.truncated

    def layout(self, agent: str) -> dict[str, Any]:
        """Named observation fields; each action's kind, target and duration."""
        return dict(self.agent_specs[agent].declared["layout"])

    def action_labels(self, agent: str, slot: int = 0) -> list[str]:
        return self.agent_specs[agent].labels(self.masks[agent][slot])

    def figures(self) -> dict[str, NDArray[np.float64]]:
        """Each episode's figures so far: its score, the score's parts, and counts of events."""
        names = self.spec["figures"]
        return dict(zip(names, self._query("figures", "float64", [len(names)]).T, strict=True))

    def state(self) -> NDArray[np.float32]:
        """The true state, laid out as `spec["state"]["fields"]`. No scored agent can see it."""
        return self._query("state", "float32", self.spec["state"]["shape"])

    def details(self) -> list[dict[str, Any]]:
        """What the arena can tell of each episode beside its figures. No agent can see it."""
        answer = Packet()
        self._exchange(Frame.QUERY, b"details", answer)
        return list(json.loads(answer.buffer))

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError, ValueError):
            self._process.communicate()

    def __enter__(self) -> "Batch":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _query(
        self, what: Literal["state", "figures"], dtype: str, shape: list[int]
    ) -> NDArray[Any]:
        answer = Packet((dtype, [self.size, *shape]))
        self._exchange(Frame.QUERY, what.encode(), answer)
        return answer.arrays[0]

    def _exchange(self, kind: Frame, payload: bytes, *answers: Packet) -> None:
        # Otherwise the answer to an interrupted request would be taken for the next one's.
        if self._is_exchanging:
            raise RedoubtError("an earlier call was interrupted; make a new environment")
        self._is_exchanging = True
        try:
            self._channel.send(kind, payload)
            for answer in answers:
                answer.load(self._channel.receive(), self.size)
        except RedoubtError:
            self._is_exchanging = False
            raise
        except (EOFError, OSError, ValueError):
            raise self._gone() from None
        self._is_exchanging = False

    def _gone(self) -> RedoubtError:
        complaint = b""
        with suppress(OSError, ValueError):
            complaint = self._process.communicate()[1]
        message = complaint.decode(errors="replace").strip().removeprefix("redoubt: ")
        return RedoubtError(message or "the simulator is closed")


def _copy_whole_numbers(what: str, values: ArrayLike, into: NDArray[Any]) -> None:
    if type(values) is int and 0 <= values < 256:
        into.fill(values)
        return
    given = np.asarray(values)
    if given.dtype.kind not in "iu":
        raise ValueError(f"{what} must be whole numbers, not {given.dtype}")
    into[:] = given
    if given.dtype != into.dtype and (into != given).any():
        raise ValueError(f"{what} are out of range")
