"""Changes one entry at a time, and keeps the inputs that take a new transition."""

import numpy as np
from numpy.typing import NDArray

import redoubt


class Fuzzer:
    def __init__(self, context: redoubt.AgentContext) -> None:
        self.layout, self.random = context.layout, context.random
        self.action = np.zeros(self.layout["inputSize"], np.int32)
        self.kept = [self.action]
        self.seen: set[int] = set()

    def act(self, observation: NDArray[np.int32], _mask: NDArray[np.int8]) -> NDArray[np.int32]:
        fields = self.layout["fields"]
        first = fields["entries"]["offset"]
        entries = observation[first : first + observation[fields["length"]["offset"]]]
        transitions = set((entries >> 8).tolist())
        if not transitions <= self.seen:
            self.seen |= transitions
            self.kept.append(self.action)
        self.action = self.kept[self.below(len(self.kept))].copy()
        place = self.below(self.below(len(self.action)) + 1)
        self.action[place] = self.below(self.layout["eof"])
        return self.action

    def below(self, count: int) -> int:
        return int(self.random() * count)


redoubt.run(Fuzzer)
