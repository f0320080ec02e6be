"""Python runs this as it starts, so the stand-in comes before any CybORG on `sys.path`."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec


class StandInFinder:
    @staticmethod
    def find_spec(name: str, *_: object) -> "ModuleSpec | None":
        if name.partition(".")[0] != "CybORG":
            return None
        from redoubt.cyborg.namespace import spec_of

        return spec_of(name)


def _run_hidden_namesake() -> None:
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != here])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


sys.meta_path.insert(0, StandInFinder)
_run_hidden_namesake()
