import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { describeWith, PYTHON, run } from "../testing/bundles.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { adviceFor } from "./bubblewrap-advice.ts";
import { nodeFiles } from "./node.ts";
import { inspectPython } from "./python.ts";

const DENIED = "bwrap: No permissions to create new namespace, likely because the kernel does not";

test.each([
  ["bwrap: setting up uid map: Permission denied", { isRestricted: true }, /AppArmor .* profile/],
  [
    "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted",
    { isRestricted: true },
    /AppArmor .* profile/,
  ],
  [
    "bwrap: setting up uid map: Permission denied",
    { isRestricted: true, isContainer: true },
    /on the host/,
  ],
  [DENIED, { isContainer: true }, /seccomp=unconfined/],
  [
    "bwrap: Creating new namespace failed: Operation not permitted",
    { isContainer: true },
    /seccomp=unconfined/,
  ],
  ["bwrap: Failed to make / slave: Permission denied", {}, /apparmor=unconfined/],
  [
    "bwrap: Can't mount proc on /newroot/proc: Operation not permitted",
    {},
    /systempaths=unconfined/,
  ],
  [DENIED, {}, /unprivileged_userns_clone=1/],
  [
    "bwrap: Creating new namespace failed: nesting depth or /proc/sys/user/max_*_namespaces exceeded (ENOSPC)",
    {},
    /max_user_namespaces=/,
  ],
  ["bwrap: Unknown option --size", {}, /version 0\.7/],
])("the advice for %j on %j", (message, surroundings, advice) => {
  expect(adviceFor(message, surroundings)).toMatch(advice);
});

describeWith("python")("--python", () => {
  test.each(["Scripts/python.exe", "python.exe"])("finds Windows' interpreter at %s", (place) => {
    const folder = folderWith({ [place]: `#!/bin/sh\nexec "${PYTHON}" "$@"\n` });
    chmodSync(join(folder, place), 0o755);
    expect(inspectPython(folder)).toEqual(inspectPython(PYTHON));
  });
});

describeWith("bubblewrap", "python")("inside the sandbox", () => {
  test("a virtual environment is found through links, and nothing beside it", async () => {
    const home = folderWith({ "links/secret": "", "disk/secret": "" });
    execFileSync(PYTHON, ["-m", "venv", "--without-pip", join(home, "disk/env")]);
    symlinkSync("../disk", join(home, "links/disk"));
    symlinkSync(join(home, "links/disk/env"), join(home, "links/env"));
    const script = `import glob, os, sys; sys.exit(str([os.path.basename(sys.prefix), glob.glob("${home}/*/secret")]))`;
    const folder = folderWith({
      "submission.json": { name: "test", command: ["python3", "-c", script] },
    });
    const { message } = await run(folder, { python: join(home, "links/env") });
    expect(message).toContain("['env', []]");
  });

  test("a program finds the libraries in its prefix, as conda's Node must, and nothing else there", () => {
    const prefix = folderWith({
      "lib/secret": "",
      "part.c": "int part() { return 42; }",
      "main.c": 'int part(); int printf(const char *, ...); int main() { printf("%d", part()); }',
    });
    mkdirSync(join(prefix, "bin"));
    const compile = (words) => execFileSync("cc", words.split(" "), { cwd: prefix });
    compile("-shared -fPIC part.c -o lib/libpart.so.1");
    symlinkSync("libpart.so.1", join(prefix, "lib/libpart.so"));
    compile("main.c -Llib -lpart -Wl,-rpath,$ORIGIN/../lib -o bin/node");
    const node = join(prefix, "bin/node");
    const [program, ...args] = bubblewrap(nodeFiles(node), folderWith({}));
    const script = `cd "$0" && bin/node && echo "" */*`;
    expect(execFileSync(program, [...args, "sh", "-c", script, prefix], { encoding: "utf8" })).toBe(
      "42 bin/node lib/libpart.so lib/libpart.so.1\n",
    );
  });
});
