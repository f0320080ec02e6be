import unittest

import gymnasium
import numpy as np

import redoubt


class EnvTest(unittest.TestCase):
    def make(self, kind, *args, **options):
        env = kind(*args, **options)
        self.addCleanup(env.close)
        return env

    def test_every_id_is_made_and_stepped(self):
        """CI also runs this file under the old Gymnasium that CybORG pins."""
        for arena in ("Enterprise", "AttackGraph", "Coverage"):
            env = self.make(gymnasium.make, f"Redoubt/{arena}-v0", disable_env_checker=True)
            _, info = env.reset(seed=1)
            observation, *_ = env.step(env.action_space.sample(info["sample_mask"]))
            self.assertIn(observation, env.observation_space)

    def test_an_attack_graph_has_its_masks_and_details(self):
        env = self.make(redoubt.Env, "chain-4", max_steps=3)
        _, info = env.reset()
        self.assertEqual(info["action_mask"]["local"][0].tolist(), [0, 1, 0, 0, 0])
        steps = [env.step(action) for action in ([0, 0, 0, 1, 0], [2, 0, 1, 2, 0], [0, 1, 0, 2, 0])]
        self.assertEqual([step[1:4] for step in steps], [(14, 0, 0), (100, 0, 0), (0, 0, 1)])
        observation, *_, info = steps[-1]
        self.assertEqual(observation[env.layout["fields"]["owned"]["offset"]], 2)
        self.assertEqual(info["action_mask"]["sources"].tolist(), [1, 1, 0, 0, 0, 0])
        self.assertEqual((env.details()["raw"], env.figures()["score"]), (-93, 114))
        self.assertRaisesRegex(redoubt.RedoubtError, "several agents", redoubt.Env, "cage4")

    def test_coverage_goes_on_after_done(self):
        env = self.make(redoubt.CoverageEnv, "FuzzSimpleLoop-v0")

        def action(*entries):
            return [*entries] + [env.eof] * (env.input_size - len(entries))

        self.assertFalse(env.reset()[0].any())
        raw = env.step_raw(action(42, 64))
        steps = [env.step(action(42, rounds)) for rounds in (64, 70, 13, 4)]
        self.assertEqual([step[2] for step in steps], [False, True, True, False])
        for observation, reward, *_ in steps:
            self.assertEqual(
                (observation.shape, np.count_nonzero(observation)), ((256, 256), reward)
            )
        self.assertTrue((raw["observation"] == steps[0][0]).all())
        info = steps[2][4]
        self.assertEqual((info["status"], info["input_data"]), ("trap", bytes([42, 13])))
        self.assertEqual(steps[3][4]["total_coverage"]["paths"], 2)
        self.assertRaises(ValueError, env.step, [42])
