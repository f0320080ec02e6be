"""Uses the package as pip installed it, beside torch and sb3-contrib, away from any checkout."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import redoubt
from redoubt.models import model_of
from redoubt.sb3 import VecEnv
from redoubt.simulator import find_command

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


class Residual(torch.nn.Module):
    def __init__(self, inputs, choices):
        super().__init__()
        self.first, self.last = torch.nn.Linear(inputs, inputs), torch.nn.Linear(inputs, choices)

    def forward(self, rows):
        return self.last(rows + self.first(rows).sin())


class InstalledTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def test_it_carries_the_whole_command(self):
        self.assertTrue(Path(find_command()[1]).is_relative_to(Path(sys.prefix).resolve()))
        command = [Path(sys.executable).with_name("redoubt"), "evaluate", "--episodes=2", "--json"]
        printed = subprocess.check_output([*command, "sentinel", "ppo-per-host", "mutator"])
        self.assertEqual([each["status"] for each in json.loads(printed)["results"]], ["ok"] * 3)

    def test_the_example_trains_and_scores_a_bundle(self):
        printed = subprocess.check_output([sys.executable, EXAMPLES / "train_sb3.py", "ppo", "3"])
        self.assertRegex(printed.decode(), r"^<-\d+.* over 100 episodes> after \d")

    def test_a_model_gives_the_same_logits_without_torch(self):
        env = VecEnv(2, "chain-4", max_steps=10)
        model = MaskablePPO("MlpPolicy", env, n_steps=32).learn(64)
        rows = env.reset()
        expected = model.policy.get_distribution(torch.from_numpy(rows)).mode().numpy()
        self.assertEqual([each["l"] for each in model.ep_info_buffer], [10] * 6)
        spec, masks = (
            env.env.batch.spec_of("attacker"),
            np.ones_like(env.env.batch.masks["attacker"]),
        )
        act = model_of(model, True).start(spec, 2, None)
        np.testing.assert_array_equal(act(rows, masks, np.ones(2, bool)), expected)
        redoubt.bundle(model, "attacker", scenario="chain-4")
        self.assertNotIn(b"torch", Path("attacker/policy.pickle").read_bytes())
        self.assertEqual(len(redoubt.evaluate("attacker", episodes=2, max_steps=10).scores), 2)

    def test_a_model_sees_observations_scaled_as_in_its_training(self):
        env = VecNormalize(VecEnv(2, "chain-4", max_steps=10))
        model = PPO("MlpPolicy", env, n_steps=32).learn(64)
        scaled = torch.from_numpy(env.reset())
        with torch.no_grad():
            expected = model.policy.action_net(model.policy.mlp_extractor.forward_actor(scaled))
        logits = model_of(model, True).logits(env.get_original_obs().astype(np.float32))
        np.testing.assert_allclose(logits, expected, atol=1e-6)

    def test_one_defender_trains_among_bundles(self):
        with redoubt.Env("cage4", teammates="sleep") as env:
            for algorithm in (PPO, MaskablePPO):
                self.assertEqual(
                    algorithm("MlpPolicy", env, n_steps=64).learn(64).num_timesteps, 64
                )

    def test_any_torch_module_plays_confined_as_it_does_here(self):
        with redoubt.Env("chain-4") as env:
            module = Residual(*env.observation_space.shape, env.action_space.nvec.sum())
        game = {"scenario": "chain-4", "max_steps": 20, "episodes": 2}
        redoubt.bundle(module, "own", scenario="chain-4", deterministic=True)
        here = redoubt.evaluate(module, deterministic=True, **game)
        np.testing.assert_equal(redoubt.evaluate("own", **game).figures, here.figures)


if __name__ == "__main__":
    unittest.main()
