"""Finds the simulator, starts its process, and shares that among an environment's copies."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import warnings
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from .polling import Poller
from .protocol import Channel, Frame, Packet, RedoubtError

#: Work that needs no answer, and so is done while the simulator computes.
Meanwhile = Callable[[], Any] | None

_PACKAGE = Path(__file__).parent
# A wheel's own, and that of the checkout or npm package that this file lies in.
_INSTALLATIONS = (_PACKAGE / "_simulator", _PACKAGE / "../../../..")
_PIPE_BYTES = 2**18
# So that Ctrl-C in a notebook leaves it running. Linux switches more slowly between sessions.
_OWN_GROUP: dict[str, Any] = (
    {"process_group": 0} if sys.version_info >= (3, 11) else {"start_new_session": True}
)


def find_command() -> list[str]:
    """The redoubt command: as set in REDOUBT_COMMAND, or the one that this package carries."""
    if given := os.environ.get("REDOUBT_COMMAND"):
        # A path with spaces needs no quotes, unless arguments follow it.
        if os.path.isfile(given):
            return [given]
        return [word.strip('"') for word in shlex.split(given, posix=os.name != "nt")]
    for folder in _INSTALLATIONS:
        if (folder / "dist/module-host.cjs").exists():
            node = shutil.which("node")
            if node is None:
                raise RedoubtError("needs Node.js 26 or later, and there is no node on the PATH")
            return [node, str((folder / "dist/cli.js").resolve())]
    raise RedoubtError("this copy of redoubt has no simulator; install it with pip")


def _plain(value: Any) -> Any:
    """What JSON lacks a form for."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r} cannot be given to the simulator, which takes only JSON")


class Simulator:
    """One process, which ends with the last reference to this."""

    def __init__(self, setup: Mapping[str, Any], folder: str | None = None) -> None:
        given = {key: value for key, value in setup.items() if value is not None}
        request = json.dumps(given, default=_plain).encode()
        command = find_command()
        # A file, since a pipe that nobody reads would fill.
        self._errors = tempfile.TemporaryFile()
        try:
            self._process = process = subprocess.Popen(
                [*command, "simulate", "--setup"],
                cwd=folder if folder and os.path.isdir(folder) else None,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                **_OWN_GROUP,
            )
        except OSError as error:
            self._errors.close()
            raise RedoubtError(f"{command[0]} cannot be started: {error.strerror}") from None
        assert process.stdin and process.stdout
        _widen(process.stdout)
        self._files = (process.stdin, process.stdout, self._errors)
        self.stop = weakref.finalize(self, _stop, process, self._files)
        self._channel = Channel(process.stdout, process.stdin)
        self._poller = Poller(process.stdout) if sys.platform == "linux" else None
        self._is_exchanging = False
        self.lock = threading.RLock()
        self.users: weakref.WeakSet[Connection] = weakref.WeakSet()
        #: Whose episodes it holds now.
        self.user: weakref.ref[Connection] | None = None

        answer = Packet()
        try:
            self.exchange(Frame.SETUP, request, answer)
        except BaseException:
            self.stop()
            raise
        self.answer: Any = json.loads(answer.buffer)
        for line in self._read_errors().splitlines():
            warnings.warn(line.removeprefix("redoubt: warning: "), stacklevel=2)
        _running.add(self)

    @property
    def is_usable(self) -> bool:
        return self.stop.alive and not self._is_exchanging

    def exchange(
        self, kind: Frame, payload: bytes | bytearray, *answers: Packet, meanwhile: Meanwhile = None
    ) -> Any:
        # Otherwise the answer to an interrupted request would be taken for the next one's.
        if self._is_exchanging:
            raise RedoubtError("an earlier call was interrupted; make a new environment")
        self._is_exchanging = True
        channel = self._channel
        try:
            channel.send(kind, payload)
            result = meanwhile() if meanwhile else None
            if self._poller:
                self._poller.wait()
            for answer in answers:
                answer.load(*channel.receive())
        except RedoubtError:
            self._is_exchanging = False
            raise
        except (EOFError, OSError, ValueError):
            self._is_exchanging = False
            raise self._gone() from None
        self._is_exchanging = False
        return result

    def disown(self) -> None:
        """In a forked child: the process is the parent's."""
        self.stop.detach()
        self.lock = threading.RLock()
        self.user = None
        self._process.returncode = 0
        _close(self._files)

    def _read_errors(self) -> str:
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace").strip()

    def _gone(self) -> RedoubtError:
        complaint = ""
        with suppress(ValueError, subprocess.TimeoutExpired):
            self._process.wait(5)
            complaint = self._read_errors().removeprefix("redoubt: ")
        self.stop()
        return RedoubtError(complaint or "the simulator is closed")


def _widen(pipe: IO[bytes]) -> None:
    """A large batch's answer then crosses in one piece. Only Linux can, and only within a quota."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _stop(process: "subprocess.Popen[bytes]", files: tuple[IO[bytes], ...]) -> None:
    process.kill()
    process.wait()
    _close(files)


def _close(files: tuple[IO[bytes], ...]) -> None:
    for file in files:
        with suppress(OSError):
            file.close()


class Connection:
    """One batch's episodes. They are in a simulator, or in a snapshot while a copy uses that."""

    def __init__(
        self, setup: Mapping[str, Any], folder: str, snapshot: bytes | None = None
    ) -> None:
        self._setup, self._folder, self._snapshot = setup, folder, snapshot
        self._simulator: Simulator | None = None
        self._is_closed = False
        self._has_begun = snapshot is not None
        self._self = weakref.ref(self)

    def hello(self) -> Any:
        return self._open().answer

    def exchange(
        self, kind: Frame, payload: bytes | bytearray, *answers: Packet, meanwhile: Meanwhile = None
    ) -> Any:
        simulator = self._simulator
        if simulator is None or simulator.user is not self._self:
            simulator = self._open()
        with simulator.lock:
            if simulator.user is not self._self:
                self._take_turn(simulator)
            self._has_begun = True
            return simulator.exchange(kind, payload, *answers, meanwhile=meanwhile)

    def save(self) -> bytes:
        if self._snapshot is not None:
            return self._snapshot
        answer = Packet()
        self.exchange(Frame.SAVE, b"", answer)
        return bytes(answer.buffer)

    def close(self) -> None:
        simulator, self._simulator, self._snapshot = self._simulator, None, None
        self._is_closed = True
        if simulator is not None:
            with simulator.lock:
                simulator.users.discard(self)
                if simulator.user is self._self:
                    simulator.user = None
                if not simulator.users:
                    simulator.stop()

    def __reduce__(self) -> tuple[Any, ...]:
        snapshot = self.save() if self._has_begun else None
        return Connection, (self._setup, self._folder, snapshot)

    def __deepcopy__(self, _memo: object) -> "Connection":
        copy = Connection(*self.__reduce__()[1])
        # Taking turns would end the original's recording.
        if self._has_begun and self._simulator and not self._setup.get("record"):
            copy._join(self._simulator)
        return copy

    def _open(self) -> Simulator:
        if self._is_closed:
            raise RedoubtError("the simulator is closed")
        simulator = self._simulator
        if simulator is None or not simulator.is_usable:
            if self._has_begun and self._snapshot is None:
                raise RedoubtError("this process has lost its simulator; make a new environment")
            simulator = self._join(Simulator(self._setup, self._folder))
        return simulator

    def _join(self, simulator: Simulator) -> Simulator:
        self._simulator = simulator
        simulator.users.add(self)
        return simulator

    def _take_turn(self, simulator: Simulator) -> None:
        if last := simulator.user and simulator.user():
            last._snapshot = last.save()
        simulator.user = None
        if self._snapshot is not None:
            ignored = Packet()
            simulator.exchange(Frame.RESTORE, b"{}\0" + self._snapshot, ignored, ignored, ignored)
        simulator.user, self._snapshot = self._self, None


_running: "weakref.WeakSet[Simulator]" = weakref.WeakSet()
_saved_for_fork: list[Connection] = []


def _before_fork() -> None:
    """The child goes on from these snapshots, in simulators of its own."""
    for simulator in list(_running):
        user = simulator.user and simulator.user()
        if user and simulator.is_usable:
            with suppress(RedoubtError):
                user._snapshot = user.save()
                _saved_for_fork.append(user)


def _after_fork_in_parent() -> None:
    while _saved_for_fork:
        _saved_for_fork.pop()._snapshot = None


def _after_fork_in_child() -> None:
    _saved_for_fork.clear()
    for simulator in list(_running):
        simulator.disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork,
        after_in_parent=_after_fork_in_parent,
        after_in_child=_after_fork_in_child,
    )
