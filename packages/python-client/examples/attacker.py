"""Tries the local vulnerabilities of each node that it owns, and logs in as its leaks say."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

import redoubt

LOCAL, REMOTE, CONNECT = range(3)


class Attacker:
    def __init__(self, context: redoubt.AgentContext) -> None:
        self.fields = {name: field["offset"] for name, field in context.layout["fields"].items()}
        self.split_mask = context.spec.split_mask
        self.random = context.random
        self.plans: deque[list[int]] = deque()
        self.planned_nodes: set[int] = set()
        self.planned_credentials = 0

    def act(self, observation: NDArray[np.float32], mask: NDArray[np.int8]) -> list[int]:
        def read(field: str, index: int = 0) -> int:
            return int(observation[self.fields[field] + index])

        for credential in range(self.planned_credentials, read("credentials")):
            target, port = read("credentialNodes", credential), read("credentialPorts", credential)
            self.plans.appendleft([CONNECT, 0, target, port, credential])
        self.planned_credentials = read("credentials")
        if not self.plans:
            allowed = self.split_mask(mask)
            for node in set(allowed["sources"].nonzero()[0].tolist()) - self.planned_nodes:
                self.planned_nodes.add(node)
                self.plans.extend(
                    [LOCAL, node, 0, i, 0] for i in allowed["local"][node].nonzero()[0]
                )
            if not self.plans:
                target = int(self.random() * read("discovered"))
                return [REMOTE, 0, target, int(self.random() * allowed["remote"].shape[1]), 0]
        return self.plans.popleft()


redoubt.run(Attacker)
