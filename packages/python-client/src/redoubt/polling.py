"""Waits for a quick answer without falling asleep."""

import os
import select
from time import perf_counter
from typing import IO

_POLL_SECONDS = 0.004
_MAX_REST = 1024


class Poller:
    """Waking a core takes far longer than a tick does, so this polls for a moment before a read.

    Each time that is in vain, as on a busy machine, it rests for four times as many reads.
    """

    def __init__(self, pipe: IO[bytes]) -> None:
        poller = select.poll()
        poller.register(pipe, select.POLLIN)
        self._poll = poller.poll
        self._rest, self._next_rest = 0, 1

    def wait(self) -> None:
        if self._rest:
            self._rest -= 1
            return
        deadline = perf_counter() + _POLL_SECONDS
        while not self._poll(0):
            os.sched_yield()
            if perf_counter() > deadline:
                self._rest = self._next_rest = min(4 * self._next_rest, _MAX_REST)
                return
        self._next_rest = max(1, self._next_rest - 1)
