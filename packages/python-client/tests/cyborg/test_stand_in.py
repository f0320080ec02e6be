"""Run under `python -m redoubt.cyborg`."""

import copy
import io
import json
import math
import multiprocessing
import pickle
import statistics
import unittest
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

import census
import numpy as np
from CybORG import CybORG
from CybORG.Agents import (
    EnterpriseGreenAgent,
    FiniteStateRedAgent,
    SleepAgent,
    cc4BlueRandomAgent,
)
from CybORG.Agents.Wrappers import BlueFlatWrapper, EnterpriseMAE, TrueStateTableWrapper
from CybORG.Shared.Enums import DecoyType, TernaryEnum
from CybORG.Simulator.Actions import Analyse, DeployDecoy, Impact, InvalidAction, Restore, Sleep
from CybORG.Simulator.Actions.ConcreteActions.ControlTraffic import BlockTrafficZone
from CybORG.Simulator.Scenarios import EnterpriseScenarioGenerator

import redoubt
from redoubt.cyborg.errors import Unsupported

BLUE = "blue_agent_0"
ZONE = "restricted_zone_a_subnet"
HOST = f"{ZONE}_user_host_0"


def busy(seed=1, steps=500, blue=SleepAgent):
    generator = EnterpriseScenarioGenerator(blue, FiniteStateRedAgent, EnterpriseGreenAgent, steps)
    return CybORG(generator, "sim", seed=seed)


def rewards_of(env, steps=150):
    return [env.step({})[1][BLUE] for _ in range(steps)]


class SameGame(unittest.TestCase):
    def test_raw_observations_have_the_shapes_recorded_from_the_original(self):
        episodes = 40
        reference = json.loads(Path(__file__).with_name("raw-observations.json").read_text())
        with redirect_stdout(io.StringIO()) as printed:
            census.main(1, episodes)
        rows = [json.loads(line) for line in printed.getvalue().splitlines()]
        for shape in {*reference["counts"], *(shape for row in rows for shape in row)}:
            counts = [row.get(shape, 0) for row in rows]
            recorded = reference["counts"].get(shape, {"mean": 0, "sd": 0})
            error = math.sqrt(
                statistics.variance(counts) / episodes + recorded["sd"] ** 2 / reference["episodes"]
            )
            self.assertLessEqual(abs(statistics.mean(counts) - recorded["mean"]), 4 * error, shape)

    def test_the_flat_wrapper_plays_the_simulators_own_episodes(self):
        env, draw = BlueFlatWrapper(busy(seed=5), pad_spaces=True), np.random.default_rng(0)
        with redoubt.Batch(1, wrappers=["padding"], seed=5) as batch:
            for _ in range(2):
                (observations, info), expected = env.reset(), batch.reset()
                for agent in env.agents:
                    self.assertEqual(info[agent]["action_mask"], batch.masks[agent][0].tolist())
                for _ in range(498):
                    for agent in env.agents:
                        np.testing.assert_array_equal(observations[agent], expected[agent][0])
                    actions = {agent: int(draw.integers(242)) for agent in env.agents}
                    sent = {agent: int(draw.integers(256)) for agent in env.agents}
                    bits = {agent: byte >> np.arange(8) & 1 for agent, byte in sent.items()}
                    observations, rewards, *_ = env.step(actions, bits)
                    self.assertEqual(rewards[BLUE], batch.step(actions, sent)[1][0])

    def test_an_episode_is_done_one_step_before_its_last(self):
        env = EnterpriseMAE(busy(steps=7))
        ends = [env.step({})[3]["__all__"] for _ in range(7)]
        self.assertEqual(ends, [False] * 5 + [True] * 2)
        self.assertRaisesRegex(ValueError, "7 steps", env.step, {})


class Actions(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.quiet = CybORG(EnterpriseScenarioGenerator(), seed=2)

    def setUp(self):
        self.quiet.reset()

    def finish(self, action):
        results = [self.quiet.step(BLUE, action)]
        while results[-1].observation["success"] == TernaryEnum.IN_PROGRESS:
            results.append(self.quiet.step(BLUE, Sleep()))
        return results

    def test_a_decoy_is_reported_and_lasts_until_a_restore(self):
        for name in (HOST, f"{ZONE}_router"):
            host = self.quiet.environment_controller.state.hosts[name]
            [process] = self.finish(DeployDecoy(0, BLUE, name))[1].observation[name]["Processes"]
            decoys = [each.pid for each in host.processes if each.decoy_type is DecoyType.EXPLOIT]
            self.assertEqual(decoys, [process["PID"]])
            results = self.finish(Restore(0, BLUE, name))
            self.assertEqual([result.reward for result in results], [-1, 0, 0, 0, 0])
            self.assertNotIn(process["PID"], [each.pid for each in host.processes])

    def test_an_invalid_action_fails_in_one_step_and_a_restore_is_still_paid_for(self):
        cases = [
            (Restore(0, BLUE, "contractor_network_subnet_user_host_0"), -1),
            (Analyse(0, "blue_agent_1", HOST), 0),
            (Impact(hostname=HOST, session=0, agent=BLUE), 0),
        ]
        for action, reward in cases:
            [result] = self.finish(action)
            self.assertEqual(result.observation["success"], False)
            self.assertIsInstance(result.observation["action"], InvalidAction)
            self.assertEqual(result.reward, reward)

    def test_a_defender_can_block_another_zone_once(self):
        zone = "operational_zone_b_subnet"
        outcomes = [self.finish(BlockTrafficZone(0, BLUE, ZONE, zone))[0] for _ in range(2)]
        self.assertEqual([each.observation["success"] for each in outcomes], [True, False])
        self.assertEqual(self.quiet.environment_controller.state.blocks, {zone: [ZONE]})
        flat = BlueFlatWrapper(self.quiet).get_observation("blue_agent_3")
        self.assertEqual(flat[10:19].tolist(), [0, 0, 0, 0, 0, 0, 0, 1, 0])

    def test_messages_reach_the_others_in_the_senders_order(self):
        sent = {"blue_agent_3": np.ones(8), BLUE: np.zeros(8)}
        observations, *_ = self.quiet.parallel_step({}, sent)
        sums = [[bits.sum() for bits in observations[f"blue_agent_{n}"]["message"]] for n in (0, 1)]
        self.assertEqual(sums, [[8], [0, 8]])
        self.assertRaisesRegex(
            ValueError, "8 bits", self.quiet.parallel_step, {}, {BLUE: np.ones(9)}
        )

    def test_what_it_cannot_honour_is_named(self):
        quiet, hurried = self.quiet, Restore(0, BLUE, HOST)
        hurried.duration = 1
        larger = EnterpriseScenarioGenerator()
        larger.MAX_USER_HOSTS = 20
        own_red = EnterpriseScenarioGenerator(None, type("MyRed", (FiniteStateRedAgent,), {}))
        cases = {
            "duration": lambda: quiet.step(BLUE, hurried),
            "red_agent_0": lambda: quiet.step("red_agent_0", Sleep()),
            "red_agent_1": lambda: quiet.parallel_step()[0]["red_agent_1"],
            "green_agent_0": lambda: quiet.get_observation("green_agent_0"),
            "link_diagram": lambda: getattr(quiet.environment_controller.state, "link_diagram", 0),
            "from itself": lambda: quiet.step(BLUE, BlockTrafficZone(0, BLUE, ZONE, ZONE)),
            "MAX_USER_HOSTS": lambda: CybORG(larger),
            "MyRed": lambda: CybORG(own_red),
            "TrueStateTableWrapper": lambda: TrueStateTableWrapper(quiet),
        }
        for name, attempt in cases.items():
            self.assertRaisesRegex(Unsupported, name, attempt)
        self.assertRaisesRegex(ImportError, "CybORG.Tests", import_module, "CybORG.Tests.utils")


class Research(unittest.TestCase):
    def test_the_true_state_shows_red_and_init_state_does_not(self):
        cyborg, moves = busy(blue=cc4BlueRandomAgent), set()
        controller = cyborg.environment_controller
        self.assertNotIn("red_agent", str(controller.init_state))
        [session] = controller.state.sessions["red_agent_0"].values()
        self.assertIn("red_agent_0", str(cyborg.get_agent_state("True")[session.hostname]))
        for _ in range(60):
            cyborg.step()
            moves.add(cyborg.get_last_action("red_agent_0")[0].name)
        self.assertLessEqual({"DiscoverRemoteSystems", "ExploitRemoteService"}, moves)

    def test_copies_and_worker_processes_go_on_as_the_original_does(self):
        env = BlueFlatWrapper(busy())
        rewards_of(env)
        copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            spawned = pool.apply(rewards_of, (env,))
        fork = multiprocessing.get_context("fork")
        queue = fork.SimpleQueue()
        fork.Process(target=lambda: queue.put(rewards_of(env))).start()
        others = [spawned, queue.get(), *map(rewards_of, copies)]
        expected = rewards_of(env)
        self.assertLess(sum(expected), 0)
        self.assertEqual(others, [expected] * 4)

    def test_environments_without_a_seed_differ(self):
        self.assertNotEqual(busy(None).get_ip_map(), busy(None).get_ip_map())
