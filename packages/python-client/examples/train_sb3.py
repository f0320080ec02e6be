"""Trains one network for all five defenders with MaskablePPO, bundles it, and scores the bundle.

Usage: python train_sb3.py [FOLDER] [SECONDS]
"""

import sys
import time

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

import redoubt
from redoubt.sb3 import VecEnv

folder = sys.argv[1] if len(sys.argv) > 1 else "my-ppo"
seconds = float(sys.argv[2]) if len(sys.argv) > 2 else 120
wrappers = ["file-info", "aligned-padding"]

# More threads, and checks of every distribution, only slow a network this small.
torch.set_num_threads(1)
torch.distributions.Distribution.set_default_validate_args(False)
# 16 episodes of five defenders, each of which learns from what happens in its own zones.
env = VecNormalize(VecEnv(80, wrappers=wrappers, reward="own"), norm_obs=False)
# A restore costs at once and pays later. With short rollouts or no entropy, it is soon never tried.
model = MaskablePPO(
    "MlpPolicy",
    env,
    n_steps=249,
    batch_size=1245,
    n_epochs=2,
    learning_rate=3e-3,
    gae_lambda=0.97,
    ent_coef=0.02,
    seed=1,
)
deadline = time.monotonic() + seconds
model.learn(10**9, callback=lambda *_: time.monotonic() < deadline)

redoubt.bundle(model, folder, wrappers=wrappers)
print(redoubt.evaluate(folder), f"after {model.num_timesteps:,} steps")
