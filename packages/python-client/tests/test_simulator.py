import gc
import os
import shlex
import tempfile
import unittest
from pathlib import Path
from unittest.mock import patch

import redoubt
from redoubt.simulator import find_command


def pid_of(env):
    return env._batch._connection._simulator._process.pid


class SimulatorTest(unittest.TestCase):
    def test_environments_without_a_seed_differ(self):
        with redoubt.ParallelEnv() as one, redoubt.ParallelEnv() as other:
            for env in (one, other):
                env.reset()
            self.assertNotEqual(one.state().tolist(), other.state().tolist())
            other.reset(seed=one.episode_seed)
            self.assertEqual(one.state().tolist(), other.state().tolist())

    def test_a_dropped_or_closed_environment_leaves_no_process(self):
        dropped = pid_of(redoubt.Env())
        gc.collect()
        with redoubt.ParallelEnv() as env:
            closed = pid_of(env)
        for pid in (dropped, closed):
            self.assertRaises(ProcessLookupError, os.kill, pid, 0)

    def test_a_scenario_can_be_a_dictionary_and_wrappers_text(self):
        scenario = {"extends": "cage4", "phaseTicks": [2, 2, 2]}
        with redoubt.Batch(1, scenario, wrappers="file-info") as batch:
            self.assertEqual(batch.spec["maxSteps"], 6)
            self.assertIn("files", batch.layout("blue_agent_0")["fields"])

    def test_mistakes_are_named(self):
        for options, message in [
            ({"max_steps": 5}, "a step limit is for attack graphs"),
            ({"scenario": {"extends": "cage4", "gren": 1}}, "gren"),
            ({"wrappers": "files"}, 'unknown wrapper "files"'),
            ({"agent": "blue_agent_1"}, "nobody plays blue_agent_0"),
            ({"teammates": {"blue": "sleep"}}, 'unknown agent "blue"'),
            ({"teammates": "mutator"}, "arena"),
        ]:
            self.assertRaisesRegex(redoubt.RedoubtError, message, redoubt.Batch, 1, **options)
        self.assertRaisesRegex(redoubt.RedoubtError, "teammates=", redoubt.Env, "cage4")
        with redoubt.ParallelEnv() as env:
            env.reset()
            self.assertRaisesRegex(
                ValueError, "no action for blue_agent_1", env.step, {"blue_agent_0": 0}
            )

    def test_the_command_can_have_arguments(self):
        with patch.dict(os.environ, REDOUBT_COMMAND=shlex.join(find_command())):
            redoubt.Env().close()
        with patch.dict(os.environ, REDOUBT_COMMAND="no-such-program x"):
            self.assertRaisesRegex(redoubt.RedoubtError, "^no-such-program cannot", redoubt.Env)

    def test_without_node_one_line_says_so(self):
        with patch.dict(os.environ, PATH=""):
            self.assertRaisesRegex(redoubt.RedoubtError, "^needs Node.js 26[^\n]*$", redoubt.Env)

    def test_an_episode_is_rendered_and_replayed(self):
        for scenario in ("chain-4", "cage4", "FuzzSimpleBits-v0"):
            with redoubt.ParallelEnv(scenario, seed=1, render_mode="ansi") as env:
                env.reset()
                told = ""
                for _ in range(8):
                    if env.agents:
                        env.step({agent: env.action_space(agent).sample() for agent in env.agents})
                    told += env.render()
                self.assertEqual(env.render(), "")
                self.assertLessEqual(set(env._batch.story()), set(told.splitlines()))
                self.assertTrue(told)
                replay = env.replay()
            self.assertIn(f'"scenario":"{scenario}"', replay.html)
            self.assertEqual(replay._repr_html_().count("<"), 2)
        with tempfile.TemporaryDirectory() as folder:
            replay.save(Path(folder, "a.html"))
            self.assertEqual(Path(folder, "a.html").read_text("utf-8"), replay.html)
        with redoubt.Env() as env:
            self.assertRaisesRegex(redoubt.RedoubtError, "render mode", env.replay)
