import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { compileModule } from "../build/compile.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { acting, describeWith, moduleBundle, PYTHON, run } from "../testing/bundles.ts";
import { moduleLaunch } from "./launch.ts";

const secrets = folderWith({ "secret.json": '"hunter2"' });
const secretPath = join(secrets, "secret.json");

describe("a module", () => {
  test.each([
    `import secret from ${JSON.stringify(secretPath)}; console.log(secret);`,
    `import secret from "../${secrets.split("/").at(-1)}/secret.json"; console.log(secret);`,
    `import { readFileSync } from "node:fs"; readFileSync("x");`,
    `import { play } from "redoubt"; play();`,
  ])("cannot be built with %s", async (top) => {
    const outcome = await run(moduleBundle(acting("", top)));
    expect(outcome).toMatchObject({
      status: "invalid",
      message: expect.stringMatching(/^agent\.ts:1: cannot import/),
    });
  });

  test.each([
    "require",
    "module.require",
    "module['require']",
    "requ\\u0069re",
    "import",
    "import /**/",
  ])("cannot have the disk searched by %s of a computed name", async (call) => {
    const folder = JSON.stringify(`${"../".repeat(12)}${secrets.slice(1)}/`);
    const files = new Map([["agent.ts", Buffer.from(`${call}(${folder} + Math.name + ".json")`)]]);
    const built = await compileModule(files, "agent.ts").then(
      ({ code }) => new TextDecoder().decode(code),
      ({ message }) => message,
    );
    expect(built).toContain("use an import statement");
    expect(built).not.toMatch(/hunter2|secret\.json/);
  });

  test("finds no process, network, clock or files, by name or through what it is given", async () => {
    const body = `if (tick === 0) {
      const attempt = (reach) => { try { return reach() } catch { return undefined } };
      const given = [context.random, context.readFile, console.log, Math.random, TextDecoder, observation.set];
      console.log([
        ...["process", "fetch", "require", "Buffer", "WebAssembly", "setTimeout", "SharedArrayBuffer", "serve"].map((name) => globalThis[name]),
        ...given.map((value) => attempt(() => value.constructor("return process")())),
        attempt(() => Function("return process")()),
        attempt(() => Date.now()),
        attempt(() => Temporal.Now.instant()),
        attempt(() => context.readFile(${JSON.stringify(secretPath)})),
        attempt(() => context.readFile("../secret.json")),
      ].filter((found) => found !== undefined).length);
    }`;
    expect(await run(moduleBundle(acting(body)), { episodes: 1 })).toMatchObject({
      status: "ok",
      log: "0\n".repeat(5),
    });
  });

  test("has today's JavaScript", async () => {
    const top = `
      using _ = { [Symbol.dispose]() {} };
      const doubled = Iterator.concat([1], [2]).map((item) => 2 * item).toArray();
      console.log(new Set(doubled).union(new Set([6])).size, new Map().getOrInsert(0, 7), new Float16Array([0.5])[0]);`;
    expect(await run(moduleBundle(acting("", top)))).toMatchObject({ log: "3 7 0.5\n".repeat(5) });
  });

  test("would reach no network or file even outside its compartment", () => {
    const { argv } = moduleLaunch(DEFAULT_LIMITS);
    const script = `console.log(["net", "child", "fs.read", "fs.write"].some((scope) => process.permission.has(scope)))`;
    const flags = argv.filter((word) => word.startsWith("--"));
    expect(execFileSync(argv[0], [...flags, "-e", script], { encoding: "utf8" })).toBe("false\n");
  });

  test("shares no variable, object or buffer between defenders", async () => {
    const body = `
      const places = [globalThis, Object.prototype, Uint8Array.prototype, Array.prototype, Math, console, TextDecoder, context.readFile, shared];
      for (const place of places) try { place.owner ??= context.agent } catch {}
      const isAlone = places.every((place) => (place.owner ?? context.agent) === context.agent);
      const isOwn = observation.buffer.byteLength === 3 * observation.length && mask.buffer.byteLength === 3 * mask.length;
      const isFrozen = [Object, Uint8Array, Float32Array].every(({ prototype }) => Object.isFrozen(prototype));
      if (!isAlone || !isOwn || !isFrozen) throw new Error([isAlone, isOwn, isFrozen].join())`;
    expect(await run(moduleBundle(acting(body, "const shared = {};")))).toMatchObject({
      status: "ok",
    });
  });

  test("changes nothing by writing to its arrays", async () => {
    const body = `
      if (observation.includes(9) || mask.includes(9)) throw new Error("it stayed");
      observation.fill(9); mask.fill(9)`;
    const clean = await run(moduleBundle(acting("")));
    expect(await run(moduleBundle(acting(body)))).toMatchObject({
      status: "ok",
      figures: clean.figures,
    });
  });
});

describeWith("bubblewrap", "python")("a command", () => {
  test("reaches no outside file, server, variable or process, and cannot write to its bundle", async () => {
    let connections = 0;
    const server = createServer((socket) => socket.end(String(++connections))).listen(
      0,
      "127.0.0.1",
    );
    await once(server, "listening");
    const folder = folderWith({
      "submission.json": { name: "nosy", command: ["python3", "agent.py"] },
      "agent.py": `
import os, socket, sys, numpy, redoubt

def works(attempt):
    try:
        attempt()
        return True
    except (OSError, KeyError):
        return False

print([
    works(lambda: open(${JSON.stringify(secretPath)})),
    works(lambda: socket.create_connection(("127.0.0.1", ${server.address().port}), 1)),
    works(lambda: os.environ["REDOUBT_TEST_SECRET"]),
    works(lambda: open("/proc/${process.pid}/cmdline")),
    works(lambda: open("note", "w")),
    works(lambda: open(os.path.dirname(numpy.__file__) + "/note", "w")),
    not works(lambda: open("/tmp/first", "x")),
].count(True), end="")

class Sleeper:
    def __init__(self, context):
        self.act = lambda *_: context.layout["sleep"]

redoubt.run(Sleeper)
`,
    });
    process.env.REDOUBT_TEST_SECRET = "hunter2";
    const outcome = await run(folder, { python: PYTHON }).finally(() => server.close());
    expect(outcome).toMatchObject({ status: "ok", log: "00000", isTrusted: false });
    expect(connections).toBe(0);
  });
});
