"""Analyses the present hosts in turn, and restores any that has a file."""

from typing import Any

import redoubt


class RoundRobin:
    """One is made for each defender in each episode."""

    def __init__(self, context: redoubt.AgentContext) -> None:
        self.layout = context.layout
        self.hosts = [
            host
            for host in self.layout["hosts"]
            if not context.action_labels[host["analyse"]].startswith("[Invalid]")
        ]
        self.files = self.layout["fields"]["files"]["offset"]  # from the file-info wrapper
        self.turn = len(self.hosts) - 1
        self.busy_ticks = 0

    def act(self, observation: Any, mask: Any) -> int:
        # A busy defender's action is ignored, but a Restore would still be paid for.
        if self.busy_ticks > 0:
            self.busy_ticks -= 1
            return int(self.layout["sleep"])
        found_file = observation[self.files + self.hosts[self.turn]["index"]]
        if not found_file:
            self.turn = (self.turn + 1) % len(self.hosts)
        action: int = self.hosts[self.turn]["restore" if found_file else "analyse"]
        self.busy_ticks = self.layout["actions"][action]["duration"] - 1
        return action


if __name__ == "__main__":
    redoubt.run(RoundRobin)
