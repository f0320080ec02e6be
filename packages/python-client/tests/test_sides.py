import unittest

import redoubt


class SidesTest(unittest.TestCase):
    def play(self, **options):
        with redoubt.ParallelEnv(seed=3, **options) as env:
            _, infos = env.reset()
            totals = dict.fromkeys(env.agents, 0.0)
            for agent in env.agents:
                env.action_space(agent).seed(0)
            while env.agents:
                actions = {a: env.action_space(a).sample(infos[a]["action_mask"]) for a in totals}
                observations, rewards, *_, infos = env.step(actions)
                for agent, reward in rewards.items():
                    totals[agent] += reward
            for agent, observation in observations.items():
                self.assertIn(observation, env.observation_space(agent))
            return totals, env.figures()

    def test_each_side_gets_its_own_reward(self):
        totals, figures = self.play(scenario="intrusion", side="both")
        self.assertAlmostEqual(totals["attacker"], figures["score"])
        self.assertAlmostEqual(totals["defender"], figures["defenderScore"])

    def test_red_gains_what_blue_loses(self):
        totals, figures = self.play(
            scenario={"extends": "duel", "phaseTicks": [9] * 3}, side="both"
        )
        self.assertEqual(totals["blue_agent_0"], figures["score"])
        self.assertEqual(totals["red_agent_5"], -figures["score"])

    def test_red_meets_sentinel_in_duel(self):
        totals, figures = self.play(side="red")
        self.assertEqual(list(totals), [f"red_agent_{number}" for number in range(6)])
        self.assertEqual(totals["red_agent_0"], figures["redScore"])

    def test_a_defender_meets_a_bundle(self):
        totals, figures = self.play(side="defender", blue="credential-lookup")
        self.assertEqual(list(totals), ["defender"])
        self.assertAlmostEqual(totals["defender"], figures["defenderScore"])
