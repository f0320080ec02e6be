"""Writes a CyberBattleSim environment as a scenario file.

    python -m redoubt.cyberbattle module:attribute > office.json

It only translates. Whatever it cannot carry over, it names on standard error and in the file.
"""

import argparse
import contextlib
import importlib
import json
import os
import re
import runpy
import sys
from collections.abc import Iterable, Mapping
from typing import Any

Json = dict[str, Any]

#: Each of a scenario's `rewards`, and its constant in cyberbattle.simulation.actions.
_PRICES = {
    "firstUse": "NEW_SUCCESSFULL_ATTACK_REWARD",
    "node": "NODE_DISCOVERED_REWARD",
    "secret": "CREDENTIAL_DISCOVERED_REWARD",
    "property": "PROPERTY_DISCOVERED_REWARD",
    "repeat": "REPEAT",
    "alreadyEscalated": "REPEAT",
    "alreadyOwned": "REPEAT",
    "absent": "SUPSPICIOUSNESS",
    "down": "MACHINE_NOT_RUNNING",
    "localPrecondition": "LOCAL_EXPLOIT_FAILED",
    "remotePrecondition": "FAILED_REMOTE_EXPLOIT",
    "blockedOutbound": "BLOCKED_BY_LOCAL_FIREWALL",
    "blockedInbound": "BLOCKED_BY_REMOTE_FIREWALL",
    "closedPort": "SCANNING_UNOPEN_PORT",
    "wrongSecret": "WRONG_PASSWORD",
}
_PRIVILEGE = re.compile(r"privilege_[1-3]")


def _is(value: object, class_name: str) -> bool:
    """By name, so that a copy of the original's classes will do."""
    return any(kind.__name__ == class_name for kind in type(value).__mro__)


def _unique(names: Iterable[object]) -> list[str]:
    return list(dict.fromkeys(map(str, names)))


def _given(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}


class _Translation:
    def __init__(self, nodes: Mapping[str, Any], library: Mapping[str, Any], declared: Any) -> None:
        self.notes: list[str] = []
        self.nodes = nodes
        self.library = library
        self.declared = declared
        owners = [library, *(node.vulnerabilities for node in nodes.values())]
        self.vulnerabilities = [pair for owner in owners for pair in owner.items()]
        labels = (label for node in nodes.values() for label in node.properties)
        self.properties = self.names(
            "properties", (p for p in labels if not _PRIVILEGE.fullmatch(p))
        )

    def names(self, kind: str, in_use: Iterable[str]) -> list[str]:
        """The original's own order, so that an index means the same here."""
        declared = getattr(self.declared, kind, [])
        if len(set(declared)) < len(declared):
            self.notes.append(
                f"its {kind} list a name twice, so later names have lower indices here"
            )
        return _unique([*declared, *sorted(in_use)])

    def network(self) -> Json:
        nodes = self.nodes.values()
        services = [service.name for node in nodes for service in node.services]
        leaked = [
            c.port for _, v in self.vulnerabilities for c in getattr(v.outcome, "credentials", [])
        ]
        ports = self.names("ports", services + leaked)
        rules = [r for node in nodes for r in node.firewall.incoming + node.firewall.outgoing]
        by_type = {
            f"{kind}Vulnerabilities": self.names(
                f"{kind}_vulnerabilities",
                (name for name, each in self.vulnerabilities if each.type.name.lower() == kind),
            )
            for kind in ("local", "remote")
        }
        self.check_nodes()
        return _given(
            properties=self.properties,
            ports=ports,
            firewallPorts=sorted({rule.port for rule in rules} - set(ports)),
            **by_type,
            library={name: self.vulnerability(name, each) for name, each in self.library.items()},
            nodes={name: self.node(name, each) for name, each in self.nodes.items()},
        )

    def check_nodes(self) -> None:
        starts = [name for name, node in self.nodes.items() if node.agent_installed]
        if starts != sorted(starts):
            self.notes.append("its start nodes are numbered in the order of their names here")
        escalates = any(
            _is(each.outcome, "PrivilegeEscalation") for _, each in self.vulnerabilities
        )
        first: dict[int, str] = {}
        for name, node in self.nodes.items():
            shared = first.setdefault(id(node.properties if escalates else node), name)
            if shared != name:
                self.notes.append(f"{name} and {shared} share an object there; here they are apart")

    def node(self, name: str, node: Any) -> Json:
        if node.status.name != "Running":
            self.notes.append(f"{name} starts as {node.status.name}; here it is running")
        return _given(
            start=node.agent_installed or None,
            privilege=self.privilege(name, node),
            value=node.value or None,
            properties=_unique(node.properties),
            services={
                port: self.service(name, port, node)
                for port in _unique(s.name for s in node.services)
            },
            firewall={
                "inbound": _rules(node.firewall.incoming),
                "outbound": _rules(node.firewall.outgoing),
            },
            vulnerabilities={
                key: self.vulnerability(f"{key} of {name}", each, node.properties)
                for key, each in node.vulnerabilities.items()
            },
            reimageable=bool(node.reimagable),
            weight=None if node.sla_weight == 1 else node.sla_weight,
        )

    def privilege(self, name: str, node: Any) -> int | None:
        level = int(node.privilege_level)
        if level > 0 and not node.agent_installed:
            self.notes.append(
                f"{name} counts as owned there without an agent; here it is not owned"
            )
        if level < 2 or not node.agent_installed:
            return None
        # Here a starting privilege brings its property, which would change what these earn.
        tag = f"privilege_{level}"
        if tag not in node.properties and any(
            tag in str(each.precondition.expression) or getattr(each.outcome, "level", 0) == level
            for _, each in self.vulnerabilities
        ):
            self.notes.append(
                f"{name} is shown with privilege 1 here, not {level}; rewards are the same"
            )
            return None
        return level

    def service(self, name: str, port: str, node: Any) -> Json | list[str]:
        services = [service for service in node.services if service.name == port]
        running = [service for service in services if service.running]
        if 0 < len(running) < len(services):
            self.notes.append(
                f"{name} has a stopped {port} beside a running one; availability omits it"
            )
        counted = running or services
        secrets = _unique(secret for service in counted for secret in service.allowedCredentials)
        weight = sum(service.sla_weight for service in counted)
        if running and weight == 1:
            return secrets
        return {"secrets": secrets, "running": bool(running), "weight": weight}

    def vulnerability(self, name: str, each: Any, present: list[str] | None = None) -> Json:
        precondition = self.formula(each.precondition.expression)
        return {
            "type": each.type.name.lower(),
            **_given(
                description=each.description,
                cost=None if each.cost == 1 else each.cost,
                precondition=None if precondition == "true" else precondition,
            ),
            "outcome": self.outcome(name, each.outcome, present),
        }

    def formula(self, expression: Any) -> str:
        if _is(expression, "Symbol"):
            name = str(expression.obj)
            # A property that no node has is false there, and would be a misspelling here.
            if name not in self.properties and not _PRIVILEGE.fullmatch(name):
                return "false"
            return name if re.fullmatch(r"(?!(and|or|not)$)[\w.:]+", name, re.I) else f"'{name}'"
        parts = [self.formula(part) for part in expression.args]
        if _is(expression, "NOT"):
            return f"~{parts[0]}"
        if parts:
            return "(" + (" & " if _is(expression, "AND") else " | ").join(parts) + ")"
        return "true" if _is(expression, "_TRUE") else "false"

    def outcome(self, name: str, outcome: Any, present: list[str] | None) -> Json:
        effects: Json = {}
        if _is(outcome, "PrivilegeEscalation"):
            effects["escalate"] = int(outcome.level)
        elif _is(outcome, "LateralMove"):
            effects["lateral"] = True
        elif _is(outcome, "ProbeSucceeded"):
            probed = [
                p for p in _unique(outcome.discovered_properties) if not _PRIVILEGE.fullmatch(p)
            ]
            effects["probe"] = [
                p for p in probed if p in (self.properties if present is None else present)
            ]
            if effects["probe"] != probed:
                self.notes.append(
                    f"{name} probes for a property that is not there, which raises in the original"
                )
        if _is(outcome, "LeakedCredentials"):
            effects["credentials"] = [list(map(str, triple)) for triple in outcome.credentials]
        elif _is(outcome, "LeakedNodesId"):
            effects["nodes"] = _unique(outcome.nodes)
        flags = {
            "CustomerData": "customerData",
            "ProbeFailed": "probeFailure",
            "ExploitFailed": "trap",
        }
        effects.update({key: True for kind, key in flags.items() if _is(outcome, kind)})
        if not effects:
            self.notes.append(
                f"the outcome {type(outcome).__name__} of {name} is unknown, and does nothing"
            )
        return effects

    def game(self, env: Any) -> Json:
        """What the Gymnasium environment adds to its network."""
        if type(env).step.__qualname__ != "CyberBattleEnv.step":
            self.notes.append(f"{type(env).__name__} has a step of its own, which is left out")
        goal = _setting(env, "attacker_goal")
        defender = self.defender(_setting(env, "defender_agent"))
        starts = [node for node in self.nodes.values() if node.agent_installed]
        if defender:
            defender["sla"] = _setting(env, "defender_constraint").maintain_sla
            if not _setting(env, "defender_goal").eviction and all(n.reimagable for n in starts):
                self.notes.append(
                    "an attacker that loses every node plays on there; here the episode ends"
                )
        return _given(
            # With no goal, nothing but the step limit ends an episode.
            goal={"reward": sys.float_info.max, "ownFraction": 0}
            if goal is None
            else {
                "reward": goal.reward,
                "ownAtLeast": goal.own_atleast,
                "ownFraction": goal.own_atleast_percent,
                "availabilityBelow": goal.low_availability,
            },
            defender=defender,
            rewards={
                "win": _setting(env, "WINNING_REWARD"),
                "loss": _setting(env, "LOSING_REWARD"),
            },
        )

    def defender(self, agent: Any) -> Json | None:
        kind = type(agent).__name__
        if kind == "ScanAndReimageCompromisedMachines":
            return {
                "kind": "scan-and-reimage",
                "probability": agent.probability,
                "capacity": agent.scan_capacity,
                "frequency": agent.scan_frequency,
            }
        if kind == "ExternalRandomEvents":
            self.notes.append("random events meet one rule for each port, and no shared firewall")
            return {"kind": "random-events"}
        if agent is not None:
            self.notes.append(f"the defender {kind} is code; write it as a script or in TypeScript")
        return None


def _setting(env: Any, name: str) -> Any:
    """The original keeps its settings private, and offers no other way to read them."""
    return getattr(env, f"_CyberBattleEnv__{name}")


def _rules(rules: Iterable[Any]) -> Json:
    """The first rule for a port decides."""
    verdicts: dict[str, str] = {}
    for rule in rules:
        verdicts.setdefault(rule.port, rule.permission.name.lower())
    return _given(
        **{kind: [p for p in verdicts if verdicts[p] == kind] for kind in ("block", "allow")}
    )


def _prices() -> Json:
    """As they are now, since people edit them."""
    actions = sys.modules.get("cyberbattle.simulation.actions")
    if actions is None:
        return {}
    constants = {**vars(actions), **vars(actions.Penalty)}
    return {key: constants[name] for key, name in _PRICES.items()}


def to_scenario(source: Any) -> tuple[Json, list[str]]:
    """The scenario, and what it could not carry over.

    `source` is a CyberBattleEnv, an Environment, or a dictionary of NodeInfo by name.
    """
    env = getattr(source, "unwrapped", None)
    network = _setting(env, "initial_environment") if _is(env, "CyberBattleEnv") else source
    if _is(network, "Environment"):
        translation = _Translation(
            dict(network.nodes()), network.vulnerability_library, network.identifiers
        )
    elif (
        isinstance(network, Mapping)
        and network
        and all(_is(n, "NodeInfo") for n in network.values())
    ):
        translation = _Translation(network, {}, None)
    else:
        raise TypeError(
            f"a {type(source).__name__} is no CyberBattleEnv, Environment or dictionary of NodeInfo"
        )

    game = {} if env is None else translation.game(env)
    wrapper = source
    while env is not None and wrapper is not env:
        if _is(wrapper, "TimeLimit"):
            game["maxSteps"] = wrapper._max_episode_steps
        elif not _is(wrapper, "OrderEnforcing") and not _is(wrapper, "PassiveEnvChecker"):
            translation.notes.append(f"the wrapper {type(wrapper).__name__} is left out")
        wrapper = wrapper.env
    game["rewards"] = {**_prices(), **game.get("rewards", {})}
    scenario = {"arena": "attack-graph", **_given(**game), **translation.network()}
    notes = _unique(translation.notes)
    lost = f" Not carried over: {'; '.join(notes)}." if notes else ""
    return {"description": f"Imported from CyberBattleSim.{lost}", **scenario}, notes


def _load(reference: str, arguments: list[Any]) -> Any:
    place, colon, name = reference.rpartition(":")
    if not colon:
        raise ValueError("give module:attribute, file.py:attribute or module:GymnasiumId")
    if place.endswith(".py"):
        sys.path.insert(0, os.path.dirname(os.path.abspath(place)))
        names = runpy.run_path(place)
    else:
        names = vars(importlib.import_module(place))
    if not name.isidentifier():
        return importlib.import_module("gymnasium").make(name, disable_env_checker=True)
    if name not in names:
        raise ValueError(f"{place} has no {name}")
    return names[name](*arguments) if callable(names[name]) else names[name]


def main() -> None:
    parser = argparse.ArgumentParser("python -m redoubt.cyberbattle", description=__doc__)
    parser.add_argument("source", help="module:attribute, file.py:attribute or module:GymnasiumId")
    parser.add_argument("arguments", nargs="*", type=json.loads, help="JSON values to call it with")
    given = parser.parse_args()
    try:
        # Whatever the user's module prints must not end up in the file.
        with contextlib.redirect_stdout(sys.stderr):
            scenario, notes = to_scenario(_load(given.source, given.arguments))
    except (ImportError, OSError, TypeError, ValueError) as error:
        parser.exit(2, f"{given.source}: {error}\n")
    # numpy's numbers are no JSON.
    print(json.dumps(scenario, indent=2, default=lambda number: number.item()))
    for note in notes:
        print(f"Not carried over: {note}.", file=sys.stderr)


if __name__ == "__main__":
    main()
