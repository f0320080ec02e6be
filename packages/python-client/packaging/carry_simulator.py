"""Puts the built simulator into a wheel or an sdist, with the npm packages that it loads."""

import json
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDER = "redoubt/_simulator"
NEVER_LOADED = ["*.map", "*.ts", "*.mts", "*.cts", "test/*", "node_modules/*"]
# These are a hundred megabytes of other builds, beside their notices and the files named here.
NOTICES = ["package.json", "LICEN[CS]E*"]
ONLY = {
    "binaryen": ["index.js"],
    "better-sqlite3": ["lib/*", f"prebuilds/{sys.platform}*"],
    "@tensorflow/tfjs-core": ["dist/tf-core.node.js"],
    "@tensorflow/tfjs-backend-cpu": [],
    "@tensorflow/tfjs-backend-wasm": ["dist/*.node.js", "dist/*.wasm"],
}


class CarrySimulator(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        if self.target_name == "wheel" and version != "editable":
            # Two of the packages have compiled parts.
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data.update(pure_python=False, tag=f"py3-none-{platform}")
        unpacked = Path(self.root, "src", FOLDER)
        if unpacked.exists():
            # It came from an sdist. Named here, since the ignore rules would leave some of it out.
            build_data["artifacts"].append(f"/src/{FOLDER}")
            return
        root = Path(self.root).resolve().parents[1]
        if (root / "scripts/setup.ts").exists():
            run(root, "node", "--import", "./scripts/require-node.js", "scripts/setup.ts")
        if version == "editable":
            return
        into = FOLDER if self.target_name == "wheel" else f"src/{FOLDER}"
        # Copies, since a file is packed only once, and sandboxes get the client from the simulator.
        self.staging = tempfile.TemporaryDirectory()
        for path, name in (*own_files(root), *package_files(root)):
            copy = Path(self.staging.name, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        build_data["force_include"][self.staging.name] = into

    def finalize(self, *_: object) -> None:
        if hasattr(self, "staging"):
            self.staging.cleanup()


def run(folder: Path, program: str, *arguments: str) -> str:
    found = shutil.which(program)
    if found is None:
        sys.exit(f"redoubt: needs Node.js 26 or later, and there is no {program} on the PATH")
    done = subprocess.run([found, *arguments], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode != 0:
        print(done.stdout, file=sys.stderr, end="")
        sys.exit(done.returncode)
    return done.stdout


def own_files(root: Path) -> Iterator[tuple[Path, str]]:
    """Those of the npm package."""
    listed = json.loads((root / "package.json").read_text("utf-8"))["files"]
    left_out = [f"{pattern[1:]}*" for pattern in listed if pattern.startswith("!")]
    for entry in ("package.json", "LICENSE", *listed):
        for path, name in files_in(root / entry, root):
            if not matches(name, [*left_out, "*/.*", "packages/*/dist/*"]):
                yield path, name


def package_files(root: Path) -> Iterator[tuple[Path, str]]:
    """Those of the packages that the build does not join into its own files, and of theirs."""
    wanted = [(name, root) for name in json.loads((root / "dist/external.json").read_text())]
    # Where the npm package is installed, its packages lie beside it.
    top = root.parent if root.parent.name == "node_modules" else None
    done = set()
    for name, user in wanted:
        folders = (above / "node_modules" / name for above in (user, *user.parents))
        folder = next((each for each in folders if each.is_dir()), None)
        if folder is None or folder in done or name.startswith("@types/"):
            continue
        done.add(folder)
        manifest = json.loads((folder / "package.json").read_text("utf-8"))
        for kind in ("dependencies", "optionalDependencies"):
            wanted.extend((each, folder) for each in manifest.get(kind, {}))
        place = folder.relative_to(root if folder.is_relative_to(root) else top.parent).as_posix()
        for path, inner in files_in(folder, folder):
            is_needed = name not in ONLY or matches(inner, NOTICES + ONLY[name])
            if is_needed and not matches(inner, NEVER_LOADED):
                yield path, f"{place}/{inner}"


def files_in(place: Path, base: Path) -> Iterator[tuple[Path, str]]:
    for path in (place, *sorted(place.rglob("*"))):
        if path.is_file():
            yield path, path.relative_to(base).as_posix()


def matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)
