"""Plays bundle.zip in CybORG. Written by "redoubt export", and the same for every bundle.

The agents run in Redoubt, which must be installed. This file passes CybORG's observations to it,
and brings back their actions and messages.
"""

import base64
import json
import os
import shlex
import shutil
import struct
import subprocess
import weakref
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, ClassVar

import numpy as np
from CybORG.Simulator.Actions import Analyse, DeployDecoy, Monitor, Remove, Restore, Sleep
from CybORG.Simulator.Actions.ConcreteActions.ControlTraffic import (
    AllowTrafficZone,
    BlockTrafficZone,
)


def _read(name: str) -> bytes:
    """A file beside this one, in a folder or in a zip."""
    loader: Any = __spec__.loader
    return bytes(loader.get_data(os.path.join(os.path.dirname(__file__), name)))


SETTINGS = json.loads(_read("export.json"))
DEFENDERS = [f"blue_agent_{index}" for index in range(5)]
FRAME_HEADER = struct.Struct("<II")
QUERY_FRAME = 11
ACTIONS = {
    "analyse": Analyse,
    "remove": Remove,
    "restore": Restore,
    "deployDecoy": DeployDecoy,
    "allow": AllowTrafficZone,
    "block": BlockTrafficZone,
    "monitor": Monitor,
    "sleep": Sleep,
}


@dataclass(frozen=True)
class Turn:
    """What a defender saw, in its bundle's layout, and what it chose."""

    observation: bytes = field(repr=False)
    action: Any
    message: int


def _find_redoubt() -> list[str]:
    """The command that is set, or else the one that exported this, or else the one on the PATH."""
    named = os.environ.get("REDOUBT_COMMAND")
    if named:
        return [named] if os.path.isfile(named) else shlex.split(named)
    if os.path.isfile(SETTINGS["installation"]):
        return ["node", SETTINGS["installation"]]
    return [shutil.which("redoubt") or "redoubt"]


class Relay:
    """A "redoubt relay" process, which answers each frame of JSON with one of its own."""

    def __init__(self) -> None:
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                [*_find_redoubt(), "relay"], stdin=pipe, stdout=pipe, start_new_session=True
            )
        except OSError:
            raise SystemExit(
                "This submission needs Redoubt: put redoubt and node on the PATH, "
                "or set REDOUBT_COMMAND."
            ) from None
        weakref.finalize(self, self._process.communicate)
        self.ask({**SETTINGS, "bundle": base64.b64encode(_read("bundle.zip")).decode()})

    def ask(self, request: dict[str, Any]) -> Any:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        payload = json.dumps(request, default=_plain).encode()
        try:
            requests.write(FRAME_HEADER.pack(len(payload), QUERY_FRAME) + payload)
            requests.flush()
            length, _ = FRAME_HEADER.unpack(answers.read(FRAME_HEADER.size))
        except (OSError, struct.error):
            raise SystemExit("redoubt: it has stopped") from None
        answer = json.loads(answers.read(length))
        if "error" in answer:
            raise SystemExit(f"redoubt: {answer['error']}")
        return answer


def _plain(value: object) -> int | str:
    """For what JSON has no form for: numpy's numbers, enums and addresses."""
    if isinstance(value, np.integer):
        return int(value)
    return value.name if isinstance(value, Enum) else str(value)


class Wrapper:
    """Gives each defender a `Turn` for its observation."""

    def __init__(self, env: Any) -> None:
        self.env = env
        self.agents = DEFENDERS
        self._relay = Relay()
        self._turns: dict[str, Turn] = {}

    def action_space(self, agent: str) -> None:
        """The bundle's layout has the actions."""

    def reset(self, **options: Any) -> tuple[dict[str, Turn], dict[str, Any]]:
        self.env.reset(**options)
        self.agents = DEFENDERS
        return self._decide(initialState=_hosts_in(self.env.environment_controller.init_state)), {}

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        messages = {
            name: np.unpackbits(np.array([turn.message], np.uint8), bitorder="little").astype(bool)
            for name, turn in self._turns.items()
        }
        observations, rewards, ends, info = self.env.parallel_step(actions, messages=messages)
        # The phase and the blocks are in no raw observation. CybORG's own wrappers read them here.
        state = self.env.environment_controller.state
        turns = self._decide(
            phase=state.mission_phase,
            blocks=state.blocks,
            observations=[
                {"success": observations[name]["success"], "hosts": _hosts_in(observations[name])}
                for name in DEFENDERS
            ],
        )
        totals = {name: sum(rewards[name].values()) for name in DEFENDERS}
        done = {name: ends[name] for name in DEFENDERS}
        self.agents = [name for name in DEFENDERS if not done[name]]
        return turns, totals, done, done, info

    def _decide(self, **request: Any) -> dict[str, Turn]:
        self._turns = {
            name: Turn(
                bytes.fromhex(turn["observation"]),
                ACTIONS[turn["kind"]](**turn["arguments"]),
                turn["message"],
            )
            for name, turn in zip(DEFENDERS, self._relay.ask(request)["turns"], strict=True)
        }
        return self._turns


def _hosts_in(observation: dict[str, Any]) -> dict[str, Any]:
    return {name: entry for name, entry in observation.items() if isinstance(entry, dict)}


@dataclass
class Defender:
    name: str

    def get_action(self, observation: Turn, action_space: None) -> Any:
        return observation.action


class Submission:
    NAME = SETTINGS["name"]
    TEAM = SETTINGS["team"]
    TECHNIQUE = SETTINGS["technique"]
    AGENTS: ClassVar = {name: Defender(name) for name in DEFENDERS}
    wrap = Wrapper
