"""From a trained model to a bundle."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from .batch import Batch, Scenario, wrapper_names
from .policies import POLICY_FILE, policy_of
from .protocol import RedoubtError

_SCRIPT = "from redoubt.policies import run_policy\n\nrun_policy()\n"


def bundle(
    agent: Any,
    folder: str | os.PathLike[str],
    *,
    scenario: Scenario | None = None,
    wrappers: str | Sequence[str] = (),
    side: str | None = None,
    batched: bool = False,
    deterministic: bool = False,
    name: str | None = None,
    team: str = "",
    force: bool = False,
) -> Path:
    """Writes a bundle that plays a Stable-Baselines3 model, a torch module or a function.

    It was made for that `scenario`, `wrappers` and `side`. `force` replaces an earlier bundle.
    """
    policy = policy_of(agent, batched, deterministic)
    with Batch(1, scenario, wrappers=wrappers, side=side) as batch:
        played = batch.spec["manifest"]
    path = Path(folder)
    manifest = {
        "name": name or path.resolve().name,
        **({"team": team} if team else {}),
        **played,
        "wrappers": wrapper_names(wrappers),
        "command": ["python3", "agent.py"],
    }
    files = {
        POLICY_FILE: _pickle(policy),
        "agent.py": _SCRIPT.encode(),
        "submission.json": (json.dumps(manifest, indent=2) + "\n").encode(),
    }
    for file in files:
        if (path / file).exists() and not force:
            raise RedoubtError(f"{path / file} exists; give another folder, or force=True")
    path.mkdir(parents=True, exist_ok=True)
    for file, contents in files.items():
        (path / file).write_bytes(contents)
    return path


def _pickle(value: Any) -> bytes:
    """With the user's own code in it, since the sandbox shows only what is installed."""
    registered = cloudpickle.list_registry_pickle_by_value()
    own = [
        m for name, m in list(sys.modules.items()) if name not in registered and _is_own(name, m)
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(value))
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def _is_own(name: str, module: Any) -> bool:
    if type(module) is not ModuleType or module.__name__ != name:
        return False
    file = vars(module).get("__file__")
    return (
        isinstance(file, str)
        and file.endswith(".py")
        and name.partition(".")[0] != "redoubt"
        and not any(Path(file).is_relative_to(prefix) for prefix in (sys.prefix, sys.base_prefix))
    )
