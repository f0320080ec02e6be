"""Trains one network for all five defenders with MaskablePPO, bundles it, and scores the bundle.

Usage: python train_sb3.py [FOLDER] [SECONDS]
"""

import sys
import time

import torch
from sb3_contrib import MaskablePPO

import redoubt
from redoubt.sb3 import VecEnv

folder = sys.argv[1] if len(sys.argv) > 1 else "my-ppo"
seconds = float(sys.argv[2]) if len(sys.argv) > 2 else 120
wrappers = ["file-info", "aligned-padding"]

# More threads only slow a network this small.
torch.set_num_threads(1)
# 32 episodes of five defenders, each of which learns from what happens in its own zones.
env = VecEnv(160, wrappers=wrappers, reward="own")
model = MaskablePPO(
    "MlpPolicy", env, n_steps=32, batch_size=512, n_epochs=2, learning_rate=3e-3, gamma=0.97, seed=1
)
deadline = time.monotonic() + seconds
model.learn(10**9, callback=lambda *_: time.monotonic() < deadline)

redoubt.bundle(model, folder, wrappers=wrappers)
print(redoubt.evaluate(folder), f"after {model.num_timesteps:,} steps")
