"""Runs a Python program in which, and in whose children, `import CybORG` is the stand-in."""

import os
import subprocess
import sys
from pathlib import Path

USAGE = """usage: python -m redoubt.cyborg script.py [arguments]
       python -m redoubt.cyborg -m module [arguments]"""


def main(arguments: list[str]) -> None:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(USAGE, file=sys.stdout if arguments else sys.stderr)
        sys.exit(0 if arguments else 2)
    paths = [str(Path(__file__).with_name("startup")), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    command = [sys.executable, *arguments]
    if os.name == "nt":  # Where exec does not keep the process.
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


if __name__ == "__main__":
    main(sys.argv[1:])
