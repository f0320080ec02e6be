import json
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

import redoubt

CLI = Path(__file__).parent.joinpath("../../../dist/cli.js")


def sleeping_scores(episodes):
    command = ["node", CLI, "evaluate", "sleep", "--seed=7", f"--episodes={episodes}", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        output = subprocess.check_output(command, cwd=folder)
    return json.loads(output)["results"][0]["scores"]


class ParallelEnvTest(unittest.TestCase):
    def make(self, **options):
        env = redoubt.ParallelEnv(**options)
        self.addCleanup(env.close)
        self.sleep = {agent: env.layout(agent)["sleep"] for agent in env.possible_agents}
        return env

    def test_plays_the_episodes_that_evaluate_plays(self):
        env = self.make()
        scores = []
        for seed in (7, None):
            env.reset(seed=seed)
            rewards = []
            while env.agents:
                _, reward, terminated, truncated, _ = env.step(self.sleep)
                rewards.append(reward["blue_agent_3"])
            self.assertEqual(len(rewards), 498)
            self.assertEqual((any(terminated.values()), all(truncated.values())), (False, True))
            self.assertEqual(env.figures()["score"], sum(rewards))
            scores.append(sum(rewards))
        self.assertEqual(scores, sleeping_scores(2))
        self.assertRaisesRegex(redoubt.RedoubtError, "reset", env.step, self.sleep)

    def test_everything_is_in_its_space(self):
        env = self.make(wrappers=["file-info", "aligned-padding"], red="discovery")
        _, infos = env.reset()
        for _ in range(400):
            actions = {a: env.action_space(a).sample(infos[a]["action_mask"]) for a in env.agents}
            observations, _, _, _, infos = env.step(actions)
            for agent, observation in observations.items():
                self.assertIn(observation, env.observation_space(agent))
        self.assertIn(env.state(), env.state_space)
        self.assertEqual(env.state()[env.state_fields["tick"]["offset"]], 400)
        labels = env.action_labels("blue_agent_0")
        self.assertEqual(
            [label[0] != "[" for label in labels], list(infos["blue_agent_0"]["action_mask"])
        )

    def test_messages_and_own_rewards(self):
        env = self.make()
        first, _ = env.reset()
        sent = {"blue_agent_1": 6, "blue_agent_2": np.array([1, 0, 0, 0, 0, 0, 0, 0], dtype=bool)}
        observations, _, _, _, infos = env.step({**self.sleep, "blue_agent_0": 33}, sent)
        self.assertEqual("".join(map(str, observations["blue_agent_0"][60:76])), "0110000010000000")
        self.assertEqual(
            [(i["idle"], i["own_reward"]) for i in infos.values()][:2], [(False, -1), (True, 0)]
        )
        self.assertFalse(first["blue_agent_0"][60:].any())
        self.assertFalse(env.step(self.sleep)[0]["blue_agent_0"][60:].any())

    def test_bad_input_is_refused_and_the_episode_goes_on(self):
        self.assertRaisesRegex(
            redoubt.RedoubtError, '^unknown scenario "x"', self.make, scenario="x"
        )
        env = self.make()
        env.reset()
        for action in (82, -1, 1.5, 2**32, "1"):
            with self.assertRaises((redoubt.RedoubtError, ValueError)):
                env.step({**self.sleep, "blue_agent_0": action})
        env.step(self.sleep)
        self.assertEqual(env.state()[0], 1)


class BatchTest(unittest.TestCase):
    def test_plays_the_episodes_that_evaluate_plays(self):
        with redoubt.Batch(3, seed=7) as batch:
            sleep = {a: np.full(3, batch.layout(a)["sleep"]) for a in batch.agents}
            self.assertEqual(batch.reset()["blue_agent_4"].shape, (3, 210))
            batch.step(sleep)
            batch.reset(slots=[1])
            while batch.live.any():
                batch.step(sleep)
            scores = sleeping_scores(4)
            figures = batch.figures()
            self.assertEqual(list(figures["score"]), [scores[0], scores[3], scores[2]])
            parts = sum(figures[name] for name in batch.spec["breakdowns"]["zone"])
            self.assertEqual(list(parts), list(figures["score"]))
            self.assertEqual(list(batch.state()[:, 0]), [498] * 3)
        self.assertRaisesRegex(redoubt.RedoubtError, "closed", batch.reset)
