"""Gymnasium's and PettingZoo's own checks, for every arena."""

import unittest
import warnings
from contextlib import redirect_stdout
from io import StringIO

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

import redoubt

IDS = ["Redoubt/Enterprise-v0", "Redoubt/AttackGraph-v0", "Redoubt/Coverage-v0"]
GAMES = [
    {"scenario": "cage4"},
    {"scenario": "toy-ctf", "red": "scan-and-reimage", "max_steps": 50},
    {"scenario": "FuzzSimpleBits-v0", "max_steps": 20},
]


class QuietTest(unittest.TestCase):
    def setUp(self):
        for context in (warnings.catch_warnings(), redirect_stdout(StringIO())):
            context.__enter__()
            self.addCleanup(context.__exit__, None, None, None)
        warnings.simplefilter("ignore")


class GymnasiumTest(QuietTest):
    def test_every_id_passes_its_check_and_has_masks(self):
        for name in IDS:
            with self.subTest(name), gymnasium.make(name) as made:
                env = made.unwrapped
                check_env(env)
                _, info = env.reset(seed=1)
                action = env.action_space.sample(info["sample_mask"])
                sizes = getattr(env.action_space, "nvec", None)
                choices = env.action_space.n if sizes is None else sizes.sum()
                self.assertEqual(env.action_masks().shape, (choices,))
                self.assertIn(env.step(action)[0], env.observation_space)

    def test_so_does_the_coverage_gym(self):
        with redoubt.CoverageEnv() as env:
            check_env(env, skip_render_check=True)

    def test_a_sampled_attack_names_only_what_is_known(self):
        with redoubt.Env("toy-ctf", seed=1) as env:
            env.action_space.seed(1)
            _, info = env.reset()
            for _ in range(500):
                action = env.action_space.sample(info["sample_mask"])
                allowed = info["action_mask"]
                self.assertTrue(allowed["sources"][action[1]] and allowed["targets"][action[2]])
                self.assertEqual(list(info["sample_mask"][2]), list(allowed["targets"]))
                *_, info = env.step(action)
            self.assertGreater(allowed["targets"].sum(), 1)

    def test_a_vector_environment_is_native_and_starts_new_episodes(self):
        with gymnasium.make_vec("Redoubt/AttackGraph-v0", 3, max_steps=2) as envs:
            self.assertIsInstance(envs, redoubt.VectorEnv)
            first, _ = envs.reset(seed=1)
            steps = [envs.step(np.tile([0, 0, 0, 1, 0], (3, 1))) for _ in range(4)]
        self.assertEqual([step[1][0] for step in steps], [14, 0, 0, 14])
        self.assertEqual([step[3].all() for step in steps], [False, True, False, False])
        self.assertEqual(list(steps[1][4]["figures"]["score"]), [14] * 3)
        self.assertIn(first, envs.observation_space)
        np.testing.assert_array_equal(steps[2][0], first)

    def test_a_team_takes_a_row_for_each_agent(self):
        options = {"wrappers": "aligned-padding", "reward": "own", "autoreset_mode": "SameStep"}
        with redoubt.VectorEnv(10, seed=7, **options) as envs:
            envs.reset()
            layout = envs.batch.layout("blue_agent_0")
            actions = np.full(10, layout["sleep"])
            steps = [envs.step(actions) for _ in range(498)]
            scores = steps[-1][4]["final_info"]["figures"]["score"]
            np.testing.assert_array_equal(
                scores, redoubt.evaluate("sleep", seed=7, episodes=2).scores.repeat(5)
            )
            self.assertEqual(len({step[1][0] != step[1][1] for step in steps}), 2)
            self.assertEqual((steps[-1][0][0, 0], steps[-1][4]["final_obs"][0][0]), (0, 2))
            actions[5] = layout["hosts"][0]["restore"]
            envs.step(actions)
            self.assertEqual([row for row in range(10) if envs.action_masks()[row].sum() == 1], [5])
        self.assertRaisesRegex(redoubt.RedoubtError, "aligned-padding", redoubt.VectorEnv, 5)
        self.assertRaisesRegex(redoubt.RedoubtError, "multiple", redoubt.VectorEnv, 4, **options)


class PettingZooTest(QuietTest):
    def test_every_arena_passes_its_api_and_seed_tests(self):
        for game in GAMES:
            with self.subTest(game), redoubt.ParallelEnv(**game) as env:
                parallel_api_test(env, num_cycles=600)
                parallel_seed_test(lambda game=game: redoubt.ParallelEnv(**game), num_cycles=100)
                api_test(parallel_to_aec(env), num_cycles=30)
