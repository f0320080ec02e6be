"""Many episodes at once, as numpy arrays."""

import copy
import json
import os
import secrets
import struct
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .protocol import AgentSpec, Frame, Packet, RedoubtError, check_version
from .replay import Replay
from .simulator import Connection, Meanwhile

Seed = int | str
#: A shipped name, a path, or the contents of a scenario file.
Scenario = str | os.PathLike[str] | Mapping[str, Any]
#: A shipped name or a path.
Bundle = str | os.PathLike[str]
Teammates = Bundle | Mapping[str, Bundle]
_Self = TypeVar("_Self", bound="Batch")


@dataclass(frozen=True)
class Snapshot:
    """An environment at one moment. It fits any that was made alike, in any process."""

    data: bytes = field(repr=False)
    seed: Seed
    next_episode: int


class Batch:
    """`size` episodes that step together, in a simulator process.

    Every array has one row for each slot, and is updated in place: copy any that you keep.
    """

    def __init__(
        self,
        size: int,
        scenario: Scenario | None = None,
        red: Bundle | None = None,
        wrappers: str | Sequence[str] = (),
        seed: Seed | None = None,
        max_steps: int | None = None,
        *,
        side: str | None = None,
        blue: Bundle | None = None,
        agent: str | None = None,
        teammates: Teammates | None = None,
        trust: bool = False,
        record: bool = False,
    ) -> None:
        if not isinstance(scenario, str | os.PathLike | Mapping | None):
            raise TypeError(f"the scenario must be a name, a path or a dictionary: {scenario!r}")
        setup = {
            "size": size,
            "scenario": scenario,
            "side": side,
            "red": red,
            "blue": blue,
            "wrappers": wrapper_names(wrappers),
            "maxSteps": max_steps,
            "agent": agent,
            "teammates": teammates,
            "python": sys.executable,
            "trust": trust,
            "record": record,
        }
        self._connection = Connection(copy.deepcopy(setup), os.getcwd())
        self.spec: dict[str, Any] = check_version(self._connection.hello())
        #: Where its episodes come from. With none given, it is drawn at random.
        self.seed = secrets.randbits(48) if seed is None else seed
        self._next_episode = 0
        self._allocate()

    def _allocate(self) -> None:
        self.size: int = self.spec["size"]
        self.agent_specs = {agent["name"]: AgentSpec(agent) for agent in self.spec["agents"]}
        self.agents = list(self.agent_specs)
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
        self._observe.expect_changes(specs, size)
        sides = len(self.spec["sides"])
        rewards = ("float64", [size] if sides == 1 else [sides, size])
        self._feedback = Packet(
            rewards, ("float64", [team, size]), ("bool", [team, size]), flags, flags
        )
        self._reply = Packet(*(spec.actions(size) for spec in specs), ("uint8", [team, size]))

        def by_agent(arrays: Iterable[NDArray[Any]]) -> dict[str, NDArray[Any]]:
            return dict(zip(self.agents, arrays, strict=False))

        self.observations = by_agent(self._observe.arrays)
        self.masks = by_agent(self._masks.arrays)
        for spec, masks in zip(changing, self._observe.arrays[team:], strict=False):
            self.masks[spec.name] = masks
        #: The whole team's observations and first masks, each end to end.
        self._joined = self._observe.join(team), self._masks.join(team)
        self.live = self._observe.arrays[-1]
        self.rewards, own_rewards, idle, self.terminated, self.truncated = self._feedback.arrays
        self.own_rewards = by_agent(own_rewards)
        self.idle = by_agent(idle)
        self._actions = by_agent(self._reply.arrays)
        self._messages = by_agent(self._reply.arrays[-1])
        self._has_messages = False
        is_one_number_each = size == 1 and all(spec.is_discrete for spec in specs)
        self._numbers = struct.Struct(f"<{team}i") if is_one_number_each else None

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
        self.seed = self.seed if seed is None else seed
        request = {
            "seed": str(self.seed),
            "slots": chosen,
            "episodes": list(range(first, first + len(chosen))),
        }
        self._connection.exchange(Frame.RESET, json.dumps(request).encode(), *self._shown())
        self._next_episode = first + len(chosen)
        return self.observations

    def step(
        self, actions: Mapping[str, ArrayLike], messages: Mapping[str, ArrayLike] | None = None
    ) -> tuple[dict[str, NDArray[Any]], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        """Returns the observations, the team's rewards, and the terminated and truncated flags.

        Where both sides are played, the rewards have a row for each.
        A slot whose episode has ended stands still until it is reset.
        """
        self._advance(actions, messages, self._observe.undo_writes)
        return self.observations, self.rewards, self.terminated, self.truncated

    def _advance(
        self,
        actions: Mapping[str, ArrayLike],
        messages: Mapping[str, ArrayLike] | None,
        meanwhile: Meanwhile = None,
    ) -> Any:
        if self._numbers is None:
            self._write_actions(actions)
        else:
            try:
                self._numbers.pack_into(self._reply.buffer, 0, *[actions[a] for a in self.agents])
            except (struct.error, LookupError, TypeError):
                self._write_actions(actions)
        if messages or self._has_messages:
            self._reply.arrays[-1][:] = 0
            self._has_messages = bool(messages)
            for agent, values in (messages or {}).items():
                into = self._messages[self.spec_of(agent).name]
                _copy_whole_numbers("messages", agent, values, into)
        return self._connection.exchange(
            Frame.ACTIONS, self._reply.buffer, self._observe, self._feedback, meanwhile=meanwhile
        )

    def save(self) -> Snapshot:
        """Every slot, as it is now."""
        return Snapshot(self._connection.save(), self.seed, self._next_episode)

    def restore(self, snapshot: Snapshot, seed: Seed | None = None) -> dict[str, NDArray[Any]]:
        """Goes back to the snapshot. With a `seed`, all that follows is drawn from that seed."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"restore takes what save returned, not a {type(snapshot).__name__}")
        options = json.dumps({} if seed is None else {"seed": str(seed)}).encode()
        self._connection.exchange(Frame.RESTORE, options + b"\0" + snapshot.data, *self._shown())
        self.seed = snapshot.seed if seed is None else seed
        self._next_episode = snapshot.next_episode if seed is None else 0
        return self.observations

    def spec_of(self, agent: str) -> AgentSpec:
        if agent not in self.agent_specs:
            raise RedoubtError(f"unknown agent {agent!r}; use one of: {', '.join(self.agents)}")
        return self.agent_specs[agent]

    def layout(self, agent: str) -> dict[str, Any]:
        """Named observation fields; each action's kind, target and duration."""
        return dict(self.spec_of(agent).declared["layout"])

    def action_labels(self, agent: str, slot: int = 0) -> list[str]:
        return self.spec_of(agent).labels(self.masks[agent][slot])

    def figures(self) -> dict[str, NDArray[np.float64]]:
        """Each episode's figures so far: its score, the score's parts, and counts of events."""
        rows = np.frombuffer(self._query("figures"), np.float64).reshape(self.size, -1)
        return dict(zip(self.spec["figures"], rows.T, strict=True))

    def state(self) -> NDArray[np.float32]:
        """The true state, laid out as `spec["state"]["fields"]`. No scored agent can see it."""
        state = np.frombuffer(self._query("state"), np.float32)
        return state.reshape(self.size, *self.spec["state"]["shape"])

    def details(self) -> list[dict[str, Any]]:
        """What the arena can tell of each episode beside its figures. No agent can see it."""
        return list(json.loads(self._query("details")))

    def reports(self, agent: str) -> list[dict[str, Any]]:
        """What came with each slot's last observation, under the wrapper `raw-events`."""
        if not self.spec_of(agent).declared.get("hasReports"):
            raise RedoubtError("there are no reports without a wrapper that adds them")
        return list(json.loads(self._query("reports"))[self.agents.index(agent)])

    def story(self) -> list[str]:
        """The first slot's episode so far, as lines of text. It needs `record`."""
        return list(json.loads(self._query("story")))

    def replay(self) -> Replay:
        """The first slot's episode so far, in the viewer. It needs `record`."""
        return Replay(self._query("replay").decode())

    def close(self) -> None:
        self._connection.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: getattr(self, name) for name in ("_connection", "seed", "_next_episode")}
        return {**kept, "spec": self.spec, "shown": [each.as_sent() for each in self._shown()]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        shown = state.pop("shown")
        vars(self).update(state)
        self._allocate()
        for packet, payload in zip(self._shown(), shown, strict=True):
            packet.load(Frame.OBSERVE, payload)

    def __deepcopy__(self: _Self, memo: dict[int, Any]) -> _Self:
        # The spec is large, and never changes.
        memo[id(self.spec)] = self.spec
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return twin

    def _shown(self) -> tuple[Packet, ...]:
        return self._masks, self._observe, self._feedback

    def _query(self, what: str) -> bytearray:
        answer = Packet()
        self._connection.exchange(Frame.QUERY, what.encode(), answer)
        return answer.buffer

    def _write_actions(self, actions: Mapping[str, ArrayLike]) -> None:
        for agent, into in self._actions.items():
            try:
                given = actions[agent]
            except (LookupError, TypeError):
                raise ValueError(
                    f"no action for {agent}; give a dictionary with one for each agent"
                ) from None
            _copy_whole_numbers("actions", agent, given, into)


def wrapper_names(wrappers: str | Sequence[str]) -> list[str]:
    """From a list, or from text with commas between."""
    names = wrappers.split(",") if isinstance(wrappers, str) else list(wrappers)
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"wrappers must be the names of Redoubt's own, not {wrappers!r}")
    return [name.strip() for name in names if name.strip()]


def _copy_whole_numbers(what: str, agent: str, values: ArrayLike, into: NDArray[Any]) -> None:
    if type(values) is int and 0 <= values < 256:
        into.fill(values)
        return
    given = np.asarray(values)
    if given.dtype.kind not in "iu":
        raise ValueError(f"the {what} of {agent} must be whole numbers, not {given.dtype}")
    try:
        into[...] = given
    except ValueError:
        raise ValueError(
            f"the {what} of {agent} must have the shape {into.shape}, not {given.shape}"
        ) from None
    # Comparing bytes is several times quicker than comparing arrays.
    if (
        given.dtype != into.dtype
        and given.astype(into.dtype).astype(given.dtype).tobytes() != given.tobytes()
    ):
        raise ValueError(f"the {what} of {agent} are out of range")
