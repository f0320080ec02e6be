"""Turns `Action` objects into the simulator's indices."""

from collections.abc import Container
from operator import attrgetter
from typing import Any

from .actions import (
    BLUE_ACTIONS,
    Action,
    BlockTrafficZone,
    HostAction,
    InvalidAction,
    Monitor,
    Restore,
    Sleep,
    ZoneAction,
)
from .errors import refuse


def _identity_of(kind: type[Action]) -> "attrgetter[Any]":
    targets = ["hostname"] if issubclass(kind, HostAction) else []
    targets += ["from_subnet", "to_subnet"] if issubclass(kind, ZoneAction) else []
    return attrgetter(
        "__class__", "duration", *([] if kind is Sleep else ["session", "agent"]), *targets
    )


#: For each of blue's classes, what reads all that tells one of its actions from another.
_IDENTITIES = {kind: _identity_of(kind) for kind in BLUE_ACTIONS.values()}


class ActionTable:
    def __init__(self, spec: dict[str, Any]) -> None:
        self._agent = agent = spec["name"]
        self._indices: dict[Any, int] = {}
        #: The actions that fail in one tick, by the class that they are paid for as.
        self._failures: dict[type, int] = {}
        for index, listed in enumerate(spec["layout"]["actions"]):
            kind: Any = BLUE_ACTIONS[listed["kind"]]
            if spec["action"]["labels"][index].startswith("InvalidAction"):
                self._failures[kind] = index
                continue
            targets = [listed["target"]] if listed["target"] else []
            targets += [listed["zone"]] if issubclass(kind, ZoneAction) else []
            action = Sleep() if kind is Sleep else kind(0, agent, *targets)
            self._indices[_IDENTITIES[kind](action)] = index

    def find(self, action: Any, hosts: Container[str], is_checked: bool) -> tuple[int, Action]:
        """Its index, and the action as it will be reported. `hosts` are the defender's own."""
        identity = _IDENTITIES.get(type(action))
        if identity is None:
            if not isinstance(action, Action):
                raise TypeError(f"the action of {self._agent} is {action!r}, not an Action")
            return self._invalid(action, "is not in its action space", is_checked)
        index = self._indices.get(identity(action))
        is_absent = isinstance(action, HostAction) and action.hostname not in hosts
        if index is not None and not is_absent:
            return index, action

        if action.duration != action._usual_duration:
            refuse(f"changing the duration of {action}", "a scenario file can")
        if is_absent or action.agent != self._agent or action.session != 0:
            return self._invalid(action, "names a host or session that is not its own", is_checked)
        if type(action) is BlockTrafficZone and action.from_subnet == action.to_subnet:
            refuse(f"blocking {action.to_subnet} from itself")
        # CybORG checks the names of zones only as it carries the action out.
        return self._failures[Monitor], action

    def _invalid(self, action: Action, problem: str, is_checked: bool) -> tuple[int, Action]:
        if not is_checked:
            refuse(f"skip_valid_action_check for {action}, which {problem}")
        paid_as = Restore if type(action) is Restore else Monitor
        if action.cost != 0 and paid_as is not Restore:
            refuse(f"the cost of {action}")
        return self._failures[paid_as], InvalidAction(
            action, f"For {self._agent}, {action} {problem}."
        )
