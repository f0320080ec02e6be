import { execFileSync } from "node:child_process";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { packTool } from "./tool.ts";

test("the package for teams has none of the organiser's own files, and runs no script", async () => {
  const cwd = folderWith({
    "package.json": {
      name: "redoubt",
      version: "1.2.3",
      files: ["dist", "scenarios", "submissions"],
      scripts: { prepare: "exit 1" },
    },
    ".gitignore": "dist\nignored.json",
    "dist/cli.js": "",
    "scenarios/shipped.json": {},
    "scenarios/secret.json": {},
    "scenarios/ignored.json": {},
    "submissions/mine/agent.ts": "",
    "redoubt.db": "",
  });
  execFileSync("sh", ["-ec", "git init -q; git add scenarios/shipped.json"], { cwd });
  const listed = execFileSync("tar", ["tz"], { input: await packTool(cwd), encoding: "utf8" });
  expect(listed.trim().split("\n").sort()).toEqual([
    "package/dist/cli.js",
    "package/package.json",
    "package/scenarios/shipped.json",
  ]);
});
