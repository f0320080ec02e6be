// Installs the package in an empty folder, and uses it as a newcomer would.
// The argument is what to install, such as a git URL; by default, what `npm pack` writes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "./freshness.ts";

using scratch = mkdtempDisposableSync(join(tmpdir(), "redoubt-package-"));
const folder = scratch.path;
const readme = readFileSync(join(root, "README.md"), "utf8");

function run(line: string, ...more: string[]) {
  console.error("$", line, ...more);
  const [program, ...args] = line.split(" ");
  return execFileSync(program, [...args, ...more], {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
  });
}

const redoubt = (line: string) => JSON.parse(run(`npx --no redoubt ${line} --json`));

function pack() {
  const printed = run("npm pack --silent --pack-destination", folder, root);
  return join(folder, printed.trim().split("\n").at(-1) ?? "");
}

const source = process.argv[2] ?? pack();
const [, project] = readme.match(/echo '(.*)' > package\.json/) ?? assert.fail("no set-up line");
writeFileSync(join(folder, "package.json"), project);
run("npm install --no-audit typescript", source);

const { results } = redoubt("evaluate round-robin-v2 deep-q mutator --episodes 10");
assert.deepEqual(
  results.map(({ status }: { status: string }) => status),
  ["ok", "ok", "ok"],
);

redoubt("init my-agent");
redoubt("submit my-agent");
assert.equal(redoubt("leaderboard --run").boards[0].entries[0].rank, 1);

redoubt("train --minutes 0.2 --out my-policy");
redoubt("evaluate my-policy");
run("npx --no redoubt replay my-policy --out worst.html");
assert.match(readFileSync(join(folder, "worst.html"), "utf8"), /my-policy/);

const manual = readFileSync(join(folder, "node_modules/redoubt/docs/library.md"), "utf8");
const examples = [...manual.matchAll(/```ts\n(.*?)```/gs)].map(([, code], index) => {
  writeFileSync(join(folder, `example${index}.ts`), code);
  return `example${index}`;
});
run("npx --no -- tsc --strict --noEmit --module nodenext", ...examples.map((name) => `${name}.ts`));
for (const name of examples) assert.notEqual(run(`node ${name}.ts`), "");
console.log(`The package works on Node ${process.version}.`);
