import json
import tempfile
import unittest
from pathlib import Path

import numpy as np

import redoubt
from redoubt.models import Model

SHORT = {"extends": "cage4", "phaseTicks": [30, 30, 30]}
RUN = {"scenario": SHORT, "episodes": 3, "seed": 5}
BATCHED = """
import redoubt

class Agent:
    def __init__(self, contexts):
        self.contexts = contexts

    def act(self, observations, masks, live):
        return {}

redoubt.run_batched(Agent)
"""


def by_alerts(observation, _mask):
    return int(observation.sum()) * 7 % 50


def all_by_alerts(observations, _masks):
    return observations.sum(axis=1, dtype=int) * 7 % 50


class AgentTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def batched(self, decision):
        manifest = {"name": "a", "command": ["python3", "agent.py"]}
        (self.folder / "submission.json").write_text(json.dumps(manifest))
        (self.folder / "agent.py").write_text(BATCHED.format(decision))
        return self.folder

    def test_a_function_scores_the_same_in_every_form(self):
        expected = redoubt.evaluate(by_alerts, **RUN)
        self.assertEqual(list(expected.figures["score"]), list(expected.scores))
        self.assertEqual(len(set(expected.scores)), 3)
        for result in (
            redoubt.evaluate(all_by_alerts, batched=True, **RUN),
            redoubt.evaluate(redoubt.bundle(by_alerts, self.folder / "one"), **RUN),
            redoubt.evaluate(self.batched("observations.sum(axis=1, dtype=int) * 7 % 50"), **RUN),
        ):
            np.testing.assert_equal(result.figures, expected.figures)
        self.assertRaisesRegex(
            redoubt.RedoubtError, "exists", redoubt.bundle, by_alerts, self.folder
        )

    def test_a_last_chunk_can_be_short_and_other_arenas_have_their_metric(self):
        options = {"scenario": "FuzzSimpleBits-v0", "max_steps": 2, "episodes": 103}
        with redoubt.CoverageEnv() as env:
            action = [0] * env.input_size
        result = redoubt.evaluate(lambda *_: action, **options)
        self.assertEqual(list(result.scores), list(result.figures["transitions"]))
        self.assertEqual(list(result.figures["runs"]), [2] * 103)

    def test_a_batched_agents_mistake_names_its_episode(self):
        for decision, message in [
            ("[0, 500, 0]", r"not 500 \(blue_agent_\d, episode 1, tick 0"),
            ("[0]", r"in the shape \(3,\)"),
            ("1 / 0", r"episodes 0 to 2, tick 0, at agent.py:9"),
        ]:
            with self.assertRaisesRegex(redoubt.RedoubtError, message):
                redoubt.evaluate(self.batched(decision), **RUN)

    def test_teammates_play_as_they_do_when_scored(self):
        mates = redoubt.bundle(by_alerts, self.folder)
        scores = []
        with redoubt.Env(SHORT, agent="blue_agent_2", teammates=mates, seed=5) as env:
            for _ in range(2):
                (observation, _), truncated = env.reset(), False
                self.assertRaises(redoubt.RedoubtError, env.step, 999)
                while not truncated:
                    observation, _, _, truncated, _ = env.step(by_alerts(observation, None))
                scores.append(env.figures()["score"])
        self.assertEqual(scores, list(redoubt.evaluate(by_alerts, **RUN).scores[:2]))

    def test_each_teammate_sees_through_its_own_wrappers(self):
        mates = {
            "blue_agent_0": "sentinel",
            "blue_agent_1": "ppo-flat",
            "blue_agent_4": "ppo-per-host",
        }
        with redoubt.ParallelEnv(SHORT, teammates=mates) as env:
            observations, _ = env.reset()
            self.assertEqual(
                {a: len(o) for a, o in observations.items()},
                {"blue_agent_2": 92, "blue_agent_3": 92},
            )
            while env.agents:
                env.step({agent: env.layout(agent)["sleep"] for agent in env.agents})

    def test_a_model_keeps_to_the_mask_and_waits_while_it_is_busy(self):
        model = Model(lambda rows: np.zeros((len(rows), 242), np.float32), False)
        with redoubt.Batch(8, SHORT, wrappers="aligned-padding") as batch:
            rng = np.random.default_rng(0)
            acts = {a: model.start(spec, 8, rng) for a, spec in batch.agent_specs.items()}
            seen = batch.reset()
            while batch.live.any():
                actions = {a: act(seen[a], batch.masks[a], batch.live) for a, act in acts.items()}
                for agent, spec in batch.agent_specs.items():
                    allowed = spec.choices(batch.masks[agent], batch.idle[agent])
                    self.assertTrue(allowed[np.arange(8), actions[agent]].all())
                batch.step(actions)
