"""The ids that `gymnasium.make` and `gymnasium.make_vec` know."""

import gymnasium

_IDS = {
    "Enterprise-v0": {"scenario": "cage4", "teammates": "sentinel"},
    "AttackGraph-v0": {"scenario": "chain-10"},
    "Coverage-v0": {"scenario": "FuzzSimpleBits-v0"},
}

for _name, _options in _IDS.items():
    gymnasium.register(
        f"Redoubt/{_name}",
        entry_point="redoubt.single:Env",
        vector_entry_point="redoubt.vector:VectorEnv",
        kwargs=_options,
    )
