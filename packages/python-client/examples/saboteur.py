"""Escalates and degrades each user host that it holds, and otherwise spreads."""

import numpy as np
from numpy.typing import NDArray

import redoubt

USER, ROOT = 1, 2
SUCCEEDED = 2


class Saboteur:
    """One is made for each attacker in each episode."""

    def __init__(self, context: redoubt.AgentContext) -> None:
        self.layout = context.layout
        self.kinds = self.layout["kinds"]
        self.random = context.random
        self.is_user_host = np.array([not host["isServer"] for host in self.layout["hosts"]])
        self.degrades = np.zeros(len(self.is_user_host), int)
        self.last = [self.kinds["sleep"], 0]

    def act(self, observation: NDArray[np.uint8], mask: NDArray[np.int8]) -> list[int]:
        def read(name: str) -> NDArray[np.uint8]:
            field = self.layout["fields"][name]
            return observation[field["offset"] : field["offset"] + field["length"]]

        # While it is busy or has no foothold, its action is ignored.
        if read("ready")[0]:
            has_succeeded = bool(read("outcome")[0] == SUCCEEDED)
            kind, host = self.choose(read("footholds"), mask, has_succeeded)
            self.last = [self.kinds[kind], int(host)]
        return self.last

    def choose(
        self, held: NDArray[np.uint8], known: NDArray[np.int8], has_succeeded: bool
    ) -> tuple[str, int]:
        kind, host = self.last
        self.degrades[host] += has_succeeded and kind == self.kinds["degrade"]
        self.degrades[held != ROOT] = 0
        if (held == USER).any():
            return "escalate", int((held == USER).argmax())
        unruined = (held == ROOT) & self.is_user_host
        unruined &= self.degrades < self.layout["degradesToRuin"]
        if unruined.any():
            return "degrade", int(unruined.argmax())
        if has_succeeded and kind == self.kinds["stealthScan"]:
            return "exploit", host
        targets = np.flatnonzero((known == 1) & (held == 0))
        if len(targets) == 0 or self.random() < 0.1:
            return "discover", 0
        return "stealthScan", int(targets[int(self.random() * len(targets))])


redoubt.run(Saboteur)
