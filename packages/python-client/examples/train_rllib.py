"""Trains one network for all five defenders with RLlib's PPO, with masks and two runners.

Usage: python train_rllib.py [FOLDER] [ITERATIONS]
"""

import sys
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box, Dict
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.env.multi_agent_env import MultiAgentEnv
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule

import redoubt

WRAPPERS = ["file-info", "aligned-padding"]


class Defenders(MultiAgentEnv):
    """RLlib reads a mask from the observation. Each runner's environment draws its own seed."""

    def __init__(self, _config: Any = None) -> None:
        super().__init__()
        self.env = env = redoubt.ParallelEnv(wrappers=WRAPPERS)
        self.agents = self.possible_agents = env.possible_agents
        self.action_spaces = env.action_spaces
        seen = Box(0, 2, env.observation_space(self.agents[0]).shape)
        mask = Box(0, 1, (len(env.layout(self.agents[0])["actions"]),))
        self.observation_spaces = dict.fromkeys(
            self.agents, Dict(observations=seen, action_mask=mask)
        )

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        observations, infos = self.env.reset(seed, options)
        return self.with_masks(observations, infos), {}

    def step(self, actions: Any) -> Any:
        observations, _, terminated, truncated, infos = self.env.step(actions)
        rewards = {agent: info["own_reward"] for agent, info in infos.items()}
        ends = [{**flags, "__all__": all(flags.values())} for flags in (terminated, truncated)]
        return self.with_masks(observations, infos), rewards, *ends, {}

    def with_masks(self, observations: Any, infos: Any) -> Any:
        return {
            agent: {
                "observations": observation.astype(np.float32),
                "action_mask": infos[agent]["action_mask"].astype(np.float32),
            }
            for agent, observation in observations.items()
        }

    def close(self) -> None:
        self.env.close()


folder = sys.argv[1] if len(sys.argv) > 1 else "my-rllib"
iterations = int(sys.argv[2]) if len(sys.argv) > 2 else 10
algorithm = (
    PPOConfig()
    .environment(Defenders)
    .env_runners(num_env_runners=2, num_cpus_per_env_runner=0.5, sample_timeout_s=300)
    .multi_agent(policies={"defender"}, policy_mapping_fn=lambda *_, **__: "defender")
    .rl_module(rl_module_spec=RLModuleSpec(ActionMaskingTorchRLModule))
    .training(train_batch_size_per_learner=1000, minibatch_size=256, num_epochs=3, lr=1e-3)
    .build_algo()
)
for _ in range(iterations):
    print("mean score", algorithm.train()["env_runners"].get("episode_return_mean"))

module = algorithm.get_module("defender")
actor = torch.nn.Sequential(module.encoder.actor_encoder.net.mlp, module.pi.net.mlp)
algorithm.stop()
redoubt.bundle(actor, folder, wrappers=WRAPPERS)
print(redoubt.evaluate(folder))
