"""The redoubt command, from the simulator that this package carries."""

import os
import subprocess
import sys

from .protocol import RedoubtError
from .simulator import find_command


def main() -> None:
    # That setting may well name this very program.
    os.environ.pop("REDOUBT_COMMAND", None)
    try:
        command = [*find_command(), *sys.argv[1:]]
    except RedoubtError as error:
        print(f"redoubt: {error}", file=sys.stderr)
        sys.exit(2)
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
