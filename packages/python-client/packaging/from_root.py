"""The build backend of the repository's root, which builds the Python client in its own folder."""

import os
from pathlib import Path

from hatchling.build import *  # noqa: F403

os.chdir(Path(__file__).parents[1])
