import { spawnSync } from "node:child_process";
import { describeWith, PYTHON } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";

describeWith("python")("the Python client", () => {
  test("passes its own tests", () => {
    const { status, stderr } = spawnSync(PYTHON, ["-B", "-m", "unittest", "discover", "tests"], {
      cwd: installedPath("packages/python-client"),
      env: { ...process.env, PYTHONPATH: "src" },
      encoding: "utf8",
    });
    expect(stderr).toMatch(/Ran [1-9]\d* tests .*\s+OK\s*$/);
    expect(status).toBe(0);
  });
});
