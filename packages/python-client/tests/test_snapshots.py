import copy
import multiprocessing
import os
import pickle
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import redoubt

GAMES = [
    {"scenario": "cage4", "wrappers": "file-info"},
    {"scenario": "toy-ctf", "red": "random-events"},
    {"scenario": "FuzzSimpleLoop-v0"},
]


def play(env, ticks=40):
    """The same actions every time, and all that they lead to."""
    trace = []
    for seed, space in enumerate(env.action_spaces.values()):
        space.seed(seed)
    for _ in range(ticks):
        if not env.agents:
            env.reset()
        observations, rewards, *_ = env.step({a: env.action_space(a).sample() for a in env.agents})
        trace.append(([each.tobytes() for each in observations.values()], rewards))
    return trace, env.figures()


def begun(**game):
    env = redoubt.ParallelEnv(**game)
    env.reset()
    play(env, 100)
    return env


class SnapshotTest(unittest.TestCase):
    def test_every_kind_of_copy_goes_on_as_the_original_does(self):
        for game in GAMES:
            with self.subTest(game), begun(**game) as env:
                snapshot = env.save()
                copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
                original = play(env)
                for twin in copies:
                    self.assertEqual(play(twin), original)
                env.restore(snapshot)
                self.assertEqual(play(env), original)
                for each in (env, *copies):
                    each.reset()
                self.assertEqual(play(copies[0]), play(env))

    def test_a_fork_keeps_the_past_and_draws_another_future(self):
        with begun() as env:
            snapshot, state = env.save(), env.state()
            futures = []
            for seed in (1, 2, 1, None):
                env.restore(snapshot, seed)
                np.testing.assert_array_equal(env.state(), state)
                futures.append(play(env))
        self.assertEqual([each == futures[0] for each in futures], [True, False, True, False])

    def test_copies_take_turns_in_any_order_and_outlive_the_original(self):
        with begun() as env:
            copies = [copy.deepcopy(env) for _ in range(4)]
            original = play(env)
        with ThreadPoolExecutor(4) as threads:
            self.assertEqual(list(threads.map(play, copies)), [original] * 4)

    def test_a_large_batch_is_copied_whatever_was_written_to_its_arrays(self):
        with redoubt.Batch(64, seed=1) as batch, redoubt.Batch(1, seed=1) as last:
            sleep = {agent: batch.layout(agent)["sleep"] for agent in batch.agents}
            batch.reset()
            last.reset(episode=63)
            for tick in range(200):
                batch.observations["blue_agent_4"][:] = 9
                batch = copy.deepcopy(batch) if tick % 50 == 0 else batch
                seen, alone = batch.step(sleep)[0], last.step(sleep)[0]
                for agent in batch.agents:
                    np.testing.assert_array_equal(seen[agent][63], alone[agent][0])

    @unittest.skipUnless(hasattr(os, "fork"), "there is no fork")
    def test_a_forked_child_has_episodes_of_its_own(self):
        context = multiprocessing.get_context("fork")
        with begun() as env:
            results = context.SimpleQueue()
            child = context.Process(target=lambda: results.put(play(env, 5)))
            child.start()
            child.join()
            self.assertEqual(child.exitcode, 0)
            self.assertEqual(results.get(), play(env, 5))

    def test_what_cannot_be_restored_is_refused(self):
        with begun() as env, redoubt.ParallelEnv(red="discovery") as other:
            self.assertRaisesRegex(redoubt.RedoubtError, "another", other.restore, env.save())
        with redoubt.Env("cage4", teammates="sleep") as env:
            pickle.loads(pickle.dumps(env)).reset()
            env.reset()
            for attempt in (copy.deepcopy, pickle.dumps, redoubt.Env.save):
                self.assertRaisesRegex(redoubt.RedoubtError, "bundles play", attempt, env)
            env.step(0)
