"""Scans the node with the most recent alerts, and re-images any on which it finds an intruder."""

import numpy as np
from numpy.typing import NDArray

import redoubt

INTRUDER = 2


class Triage:
    def __init__(self, context: redoubt.AgentContext) -> None:
        self.layout = context.layout
        self.suspicion = np.zeros(len(self.layout["nodes"]))

    def act(self, observation: NDArray[np.float32], mask: NDArray[np.int8]) -> int:
        def read(name: str) -> NDArray[np.float32]:
            field = self.layout["fields"][name]
            return observation[field["offset"] : field["offset"] + field["length"]]

        self.suspicion *= np.where(read("scans") == 0, 0.9, 0.4)
        self.suspicion += read("exploitAlerts") + read("loginAlerts") + read("loginSources")
        for index in np.flatnonzero(read("scans") == INTRUDER):
            node = self.layout["nodes"][index]
            is_affordable = read("availability")[0] - node["share"] >= self.layout["sla"]
            if mask[node["reimage"]] and is_affordable:
                self.suspicion[index] = 0
                return int(node["reimage"])
        scan = self.layout["nodes"][int(self.suspicion.argmax())]["scan"]
        return int(scan if mask[scan] else self.layout["wait"])


redoubt.run(Triage)
