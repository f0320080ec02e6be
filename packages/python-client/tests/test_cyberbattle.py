"""The importer goes by class names, so small look-alikes stand for CyberBattleSim's classes."""

import json
import subprocess
import sys
import tempfile
import unittest
from collections import namedtuple
from pathlib import Path
from types import SimpleNamespace

from redoubt.cyberbattle import to_scenario

CLI = Path(__file__).parent.joinpath("../../../dist/cli.js")
Credential = namedtuple("Credential", "node port credential")


def made(kind, **fields):
    return type(kind, (SimpleNamespace,), {})(**fields)


def named(name):
    return SimpleNamespace(name=name)


def symbol(name):
    return made("Symbol", obj=name)


def exploit(kind, outcome, expression=None, cost=1.0):
    precondition = SimpleNamespace(expression=expression or made("_TRUE", args=()))
    return SimpleNamespace(
        type=named(kind), outcome=outcome, precondition=precondition, cost=cost, description=""
    )


def service(port, secrets):
    return SimpleNamespace(name=port, allowedCredentials=secrets, running=True, sla_weight=1.0)


def node(verdicts=("ALLOW",), **fields):
    rules = [SimpleNamespace(port="SSH", permission=named(verdict)) for verdict in verdicts]
    usual = {
        "services": [],
        "vulnerabilities": {},
        "value": 0,
        "properties": [],
        "agent_installed": False,
        "privilege_level": 0,
        "reimagable": True,
        "status": named("Running"),
        "sla_weight": 1.0,
        "firewall": SimpleNamespace(incoming=rules, outgoing=rules),
    }
    return made("NodeInfo", **{**usual, **fields})


def office():
    print("A module may print as it loads.")
    is_open = made("AND", args=[symbol("Win 10"), made("NOT", args=[symbol("Nowhere")])])
    keys = made(
        "LeakedCredentials", credentials=[Credential(name, "SSH", "new") for name in ("db", "safe")]
    )
    return {
        "laptop": node(
            agent_installed=True,
            privilege_level=2,
            properties=["Win 10"],
            vulnerabilities={"Keys": exploit("LOCAL", keys, is_open, 2.5)},
        ),
        "db": node(
            ("ALLOW", "BLOCK"),
            value=40,
            services=[service("SSH", ["old"]), service("SSH", ["new"])],
        ),
        "safe": node(("BLOCK", "ALLOW"), services=[service("SSH", ["new"])]),
    }


class CyberBattleEnv:
    def __init__(self, nodes, defender):
        self.unwrapped = self
        self.__initial_environment = made(
            "Environment",
            nodes=nodes.items,
            vulnerability_library={},
            identifiers=SimpleNamespace(ports=["WMI", "SSH"]),
        )
        self.__attacker_goal = SimpleNamespace(
            reward=0, own_atleast=2, own_atleast_percent=0, low_availability=2
        )
        self.__defender_agent = defender
        self.__defender_goal = SimpleNamespace(eviction=True)
        self.__defender_constraint = SimpleNamespace(maintain_sla=0.5)
        self.__WINNING_REWARD = 77
        self.__LOSING_REWARD = 0

    def step(self):
        pass


def raw_rewards_and_last(scenario):
    connect = {"kind": "connect", "source": "laptop", "port": "SSH", "credential": "new"}
    script = [{"kind": "local", "node": "laptop", "vulnerability": "Keys"}]
    script += [{**connect, "target": target} for target in ("safe", "db")]
    with tempfile.TemporaryDirectory() as folder:
        for name, contents in {"scenario": scenario, "script": script}.items():
            Path(folder, name).write_text(json.dumps(contents))
        flags = ["--scenario", "scenario", "--script", "script", "--json"]
        played = subprocess.run(
            ["node", CLI.resolve(), "play", *flags], cwd=folder, capture_output=True, check=True
        )
    steps = json.loads(played.stdout)["steps"]
    return [step["raw"] for step in steps], steps[-1]["reward"]


def run_importer(source):
    return subprocess.run(
        [sys.executable, "-B", "-m", "redoubt.cyberbattle", source], capture_output=True, text=True
    )


class ImportTest(unittest.TestCase):
    def test_the_command_writes_a_scenario_that_plays_by_the_original_rules(self):
        scenario = json.loads(run_importer(f"{__file__}:office").stdout)
        self.assertEqual(scenario["nodes"]["laptop"]["privilege"], 2)
        # First use, two nodes and a secret, less the cost; the first firewall rule; the value.
        self.assertEqual(raw_rewards_and_last(scenario), ([7 + 10 + 3 - 2.5, -10, 40], 40))

    def test_a_gym_environment_brings_its_goal_its_defender_and_its_order_of_names(self):
        scan = made(
            "ScanAndReimageCompromisedMachines", probability=0.6, scan_capacity=2, scan_frequency=5
        )
        scenario, notes = to_scenario(CyberBattleEnv(office(), scan))
        self.assertEqual((notes, scenario["ports"]), ([], ["WMI", "SSH"]))
        self.assertEqual(
            scenario["defender"],
            {
                "kind": "scan-and-reimage",
                "probability": 0.6,
                "capacity": 2,
                "frequency": 5,
                "sla": 0.5,
            },
        )
        self.assertEqual(raw_rewards_and_last(scenario)[1], 77)

    def test_what_cannot_be_carried_over_is_named(self):
        nodes = office()
        nodes["db"].status = named("Stopped")
        nodes["safe"].vulnerabilities = {"Odd": exploit("REMOTE", made("Ransom"))}
        scenario, notes = to_scenario(CyberBattleEnv(nodes, made("MyDefender")))
        self.assertEqual(len(notes), 3)
        for name in ("MyDefender", "db starts as Stopped", "Ransom of Odd of safe"):
            self.assertIn(name, scenario["description"])

    def test_a_wrong_source_gets_one_line(self):
        for source, cause in [
            ("office", "give module:attribute"),
            ("nowhere:x", "No module named"),
            ("json:nothing", "json has no nothing"),
            ("os:sep", "a str is no CyberBattleEnv"),
        ]:
            failed = run_importer(source)
            self.assertEqual((failed.returncode, failed.stdout), (2, ""))
            self.assertRegex(failed.stderr, f"^{source}: {cause}.*\n$")
