// Runs every `redoubt` command that the README and the manual show, in order, a page in a folder.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gameFiles, targetOf, webMock } from "@redoubt/live-scorer/testing/games";
import { describeWith, PYTHON } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import { examples, page } from "./testing/docs.ts";
import { workspace } from "./testing/redoubt.ts";
import { kill, startRedis, whenReady } from "./testing/serving.ts";

const PAGES = [
  "../README",
  ...readdirSync(installedPath("docs")).flatMap((file) => file.match(/.*(?=\.md$)/) ?? []),
];
const commandsOf = (name) =>
  examples(name, "sh").flatMap(
    (block) => block.match(/(?<=^(npx |\w+=\S+ )?redoubt )[^#\n]+/gm) ?? [],
  );

/** Budgets shrink, and other people's machines become our own. */
const SMALLER = [
  [/^evaluate \.\/entry/, "$& --episodes 2"],
  [/ --(minutes|steps) \d+/, ""],
  [/^train.*/, "$& --steps 1000 --episodes-per-update 2 --evaluation-episodes 2"],
  [/ --seed 1,2,3/, " --seed 1,2"],
  [/^tournament.*/, "$& --episodes 5"],
  [/^exploit.*/, "$& --steps 500 --episodes 5"],
  [/^honeytokens.*/, "$& --attackers 1 --episodes 20"],
  [/--episodes 1000/, "--episodes 20"],
  [/--corpus .*/, "$& --max-steps 50"],
  [/^serve.*/, "$& --port 0"],
  [/^score(?!.*--once).*/, "$& --listen 127.0.0.1:0"],
  [/0\.0\.0\.0/, "127.0.0.1"],
];
const LASTING = /^(serve|worker|score(?!.*--once))/;

const port = await webMock((_, response) => response.end("<owner>red</owner>"));
const FILES = {
  "entry/submission.py": examples("coming-from", "python")[0],
  "teams.csv": "team\nTeam Fox\n",
  "office.json": examples("networks", "json")[0],
  "spring.json": { ...JSON.parse(examples("competitions", "json")[0]), episodes: 5 },
  "sweep.json": examples("training", "json").find((text) => text.includes("vary")),
  "harness.c":
    '#include "parser.h"\nint LLVMFuzzerTestOneInput(char *a, int b) { return parse(a, b); }',
  "include/parser.h": "int parse(char *, int);",
  "parser.c": "int parse(char *text, int size) { return size > 0 && text[0] == '['; }",
  "parser.dict": '"["',
  "seeds/list": "[]",
  ...gameFiles([targetOf("box", { http: { port } })]),
};
const BEFORE = {
  competitions: ["pack sleep --out team-a.zip", "pack round-robin-v1 --out team-b.zip"],
  server: ["init my-agent"],
};

async function runPage(name) {
  const env = {};
  const { folder, start } = workspace(FILES, env);
  const ours = { ".venv": PYTHON };
  const lasting = [];
  for (const shown of [...(BEFORE[name] ?? []), ...commandsOf(name)]) {
    const line = SMALLER.reduce((text, [from, to]) => text.replace(from, to), shown.trim());
    const words = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
    for (const [index, word] of words.entries()) {
      if (word.startsWith("redis://")) ours[word] ??= await startRedis(folder);
      words[index] = ours[word] ?? word;
      if (words[index].includes("://")) expect(new URL(words[index]).hostname).toBe("127.0.0.1");
    }
    const { child, ended } = start(...words);
    if (LASTING.test(line)) {
      const running = await whenReady(child, /http:\/\/127[\d.:]+|Ready/);
      ours["https://cup.example.org"] = running.output.match(/http:\/\/127[\d.:]+/)?.[0];
      lasting.push(running);
      continue;
    }
    child.stdin.end();
    const { status, stdout, stderr } = await ended;
    expect(status === 0 ? "" : `${shown}\n${stdout}${stderr}`).toBe("");
    env.REDOUBT_TOKEN ??= stdout.match(/rdbt_\S+/)?.[0];
  }
  for (const running of lasting) await kill(running, "SIGINT");
}

const NEEDS = {
  "../README": ["python", "bubblewrap"],
  "coming-from": ["python", "bubblewrap"],
  coverage: ["clang"],
  python: ["python", "bubblewrap"],
  workers: ["redis-server"],
};

for (const name of PAGES.filter((name) => commandsOf(name).length > 0)) {
  describeWith(...(NEEDS[name] ?? []))(name, () => {
    test("its commands work", () => runPage(name), 300_000);
  });
}

test("every link within the manual leads to a file, and to a heading in it", () => {
  const anchorsOf = (name) =>
    (page(name).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...PAGES, "../CHANGELOG"].flatMap((name) =>
    (page(name).match(/(?<=\]\()(?!https:)[^)]+/g) ?? []).filter((link) => {
      const [file, anchor] = link.split("#");
      const path = join(dirname(name), file || `${basename(name)}.md`);
      if (!existsSync(installedPath(`docs/${path}`))) return true;
      return anchor !== undefined && !anchorsOf(path.replace(/\.md$/, "")).includes(anchor);
    }),
  );
  expect(broken).toEqual([]);
});
