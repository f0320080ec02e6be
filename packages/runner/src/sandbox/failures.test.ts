import { folderWith } from "@redoubt/sim-core/testing/folders";
import { acting, describeWith, moduleBundle, PYTHON, run } from "../testing/bundles.ts";

const limits = { tickSeconds: 0.5, memoryMb: 256, outputKb: 64 };
const PLACE = /\(blue_agent_2, episode 1, tick 7[,)]/;

describe("a module that fails is told the cause, the episode and the tick", () => {
  const failing = (fault) =>
    moduleBundle(
      acting(
        `if (tick === 0) context.number = made++;\n if (context.agent === "blue_agent_2" && context.number === 1 && tick === 7) { ${fault} }`,
        "let made = 0; const hoard = [];",
      ),
    );

  test.each([
    ["for (;;);", "timeout", /over 0.5 s of CPU time on one tick/],
    ["throw new RangeError('oops')", "error", /^RangeError: oops .* at agent\.ts:6:\d+\)$/],
    ["throw { toString() { throw 1 } }", "error", /cannot be shown/],
    ["process.exit(0)", "error", /^(Type|Reference)Error/],
    ["const down = () => down() + 1; down()", "error", /call stack/],
    ["for (;;) hoard.push(new Array(1e5).fill(tick))", "memory", /over 256 MB/],
    ["for (;;) hoard.push(new Uint8Array(1e7).fill(1))", "memory", /over 256 MB/],
    ["for (;;) console.log('spam'.repeat(100))", "error", /printed over 64 KB/],
    ["return 82", "error", /action must be a whole number from 0 to 81, not 82/],
    ["return NaN", "error", /not NaN/],
    ["return '3'", "error", /not the text "3"/],
    ["return", "error", /not undefined/],
    ["return Promise.resolve(3)", "error", /cannot be async/],
    ["return { action: 3, message: 256 }", "error", /message must be a whole number from 0 to 255/],
  ])("%s", async (fault, status, cause) => {
    const outcome = await run(failing(fault), {
      limits: { ...limits, tickSeconds: status === "timeout" ? 0.5 : 30 },
    });
    expect(outcome).toMatchObject({ status, message: expect.stringMatching(cause) });
    expect(outcome.message).toMatch(PLACE);
    expect(outcome).not.toHaveProperty("mean");
  });

  test("the line is the author's own, in whichever file", async () => {
    const files = {
      "my lib/é.ts":
        "type Unused = 1;\n\nexport function fail(): never {\n  throw new Error('deep');\n}",
    };
    const { message } = await run(
      moduleBundle(acting("fail()", 'import { fail } from "./my lib/é.ts";'), {}, files),
    );
    expect(message).toMatch(/at my lib\/é\.ts:4:9\)$/);
  });

  test("a file's name may hold a percent sign, or come from a source map", async () => {
    const map = { version: 3, sources: ["100%.ts"], mappings: "AAAA" };
    const files = {
      "50%.js": `export function fail() { throw 1 + null.x }\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`,
    };
    expect(
      await run(moduleBundle(acting("fail()", 'import { fail } from "./50%.js";'), {}, files)),
    ).toMatchObject({ status: "error", message: expect.stringMatching(/at 100%\.ts:1:1/) });
  });

  test("it is its own failure when it takes away the buffers of its host", async () => {
    const code =
      "export default () => ({ act(observation) { observation.buffer.transfer(); return 0 } })";
    expect(await run(moduleBundle(code))).toMatchObject({ status: "error" });
  });

  test("array buffers count though they are never touched", async () => {
    expect(await run(failing("hoard.push(new ArrayBuffer(1e9))"), { limits })).toMatchObject({
      status: "memory",
    });
  });

  test("an earlier chunk's memory does not count", async () => {
    const folder = moduleBundle(acting("table[tick] = 1", "const table = new Array(3e6).fill(0);"));
    expect(await run(folder, { episodes: 600, workers: 1, limits })).toMatchObject({
      status: "ok",
    });
  });

  test("one huge line of output is a flood too", async () => {
    expect((await run(failing("console.log('x'.repeat(1e6))"), { limits })).message).toMatch(
      /printed over 64 KB/,
    );
  });

  test("time adds up over a chunk", async () => {
    const slow = moduleBundle(
      acting("for (let i = 0; i < 1e6; i++) sum += Math.sqrt(i)", "let sum = 0;"),
    );
    const outcome = await run(slow, { scenario: "cage4", limits: { cpuSeconds: 0.3 } });
    expect(outcome).toMatchObject({
      status: "timeout",
      message: expect.stringMatching(/on one chunk/),
    });
  });

  test.each([
    ["for (;;);", "timeout", /to start .*before tick 0/],
    ["export const createAgent = 1", "error", /default export/],
    [
      "export default async () => ({ act: () => 0 })",
      "error",
      /must return an object with an act method/,
    ],
    ["\nexport default (", "invalid", /^agent\.ts:2:17: Unexpected end of file/],
  ])("at its start: %j", async (code, status, cause) => {
    expect(await run(moduleBundle(code), { limits: { startupSeconds: 1 } })).toMatchObject({
      status,
      message: expect.stringMatching(cause),
    });
  });

  test("the failure reported is the first one, on any number of workers", async () => {
    const folder = moduleBundle(acting("if (context.random() < 5e-5) throw new Error('rare')"));
    const [one, three] = [
      await run(folder, { episodes: 2000, workers: 1 }),
      await run(folder, { episodes: 2000, workers: 3 }),
    ];
    expect(one.message).toMatch(/rare/);
    expect(three.message).toBe(one.message);
  });
});

const pythonBundle = (fault) =>
  folderWith({
    "submission.json": { name: "test", command: ["python3", "agent.py"] },
    "agent.py": `import itertools, os, sys, time, redoubt
numbers = itertools.count()
class Agent:
    def __init__(self, context):
        self.is_faulty = next(numbers) == 1 and context.agent == "blue_agent_2"
        self.ticks = itertools.count()
    def act(self, observation, mask):
        if next(self.ticks) == 7 and self.is_faulty:
            ${fault}
        return 16
redoubt.run(Agent)
`,
  });

describeWith("bubblewrap", "python")("a command that fails", () => {
  test.each([
    ["while True: pass", "timeout", /of CPU time on one tick .* at agent\.py:9/],
    ["time.sleep(1000)", "timeout", /took over 3 s on one tick/],
    ["1 / 0", "error", /^ZeroDivisionError: division by zero .* at agent\.py:9\)$/],
    ["sys.exit(3)", "error", /^SystemExit: 3/],
    ["[b'x' * 10**7 + b'y' for _ in itertools.count()]", "memory", /over 256 MB/],
    ["while True: print('spam' * 100)", "error", /printed over 64 KB/],
    ["return 82", "error", /from 0 to 81, not 82/],
    ["return 1.0", "error", /not 1.0/],
  ])("%s", async (fault, status, cause) => {
    const outcome = await run(pythonBundle(fault), {
      python: PYTHON,
      limits: { ...limits, tickSeconds: status === "timeout" ? 0.5 : 30 },
    });
    expect(outcome).toMatchObject({ status, message: expect.stringMatching(cause) });
    expect(outcome.message).toMatch(PLACE);
  });

  test.each([
    ["os._exit(4)", /exited with status 4 \(blue_agent_2, episodes 0 to 2, tick 7\)/],
    ["os.write(3, b'hello, runner')", /not in the agent protocol/],
    [
      "os.write(3, bytes([15, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0, 99] + [0] * 10)); time.sleep(9)",
      /from 0 to 81, not 99 \(blue_agent_2, episode 1, tick 7/,
    ],
    ["os.system('for i in $(seq 70); do sleep 9 & done; wait')", /over 64 processes/],
  ])("past the client's own checks: %s", async (fault, cause) => {
    expect(await run(pythonBundle(fault), { python: PYTHON })).toMatchObject({
      status: "error",
      message: expect.stringMatching(cause),
    });
  });

  test.each([
    [
      "multiplies its page tables",
      "m = mmap.mmap(-1, 2**38, mmap.MAP_PRIVATE, mmap.PROT_READ); m.madvise(mmap.MADV_NOHUGEPAGE); m[::2**21]",
    ],
    [
      "fills its folders",
      "x = b'x' * 150 * 2**20; [open(d + '/f', 'wb').write(memoryview(x)[:60 * 2**20]) for d in ('/tmp', '/dev/shm')]",
    ],
    [
      "fills sockets",
      "x = [socket.socketpair() for _ in range(1500)]; [a.send(bytes(200_000)) for a, _ in x]",
    ],
    [
      "ends its first thread",
      "threading.Timer(0.1, lambda: (b'x' * 300 * 2**20, time.sleep(9))).start(); ctypes.CDLL(None).pthread_exit(None)",
    ],
  ])("memory counts when it %s", async (_, fault) => {
    const folder = pythonBundle(`import ctypes, mmap, socket, threading; ${fault}; time.sleep(9)`);
    expect(await run(folder, { python: PYTHON, limits: { memoryMb: 256 } })).toMatchObject({
      status: "memory",
    });
  });
});

describeWith("bubblewrap")("a command that cannot start, or ends itself, has a status", () => {
  const cases = [
    [["no-such-program"], "invalid", /no program no-such-program/],
    [["/etc/ld.so.cache"], "invalid", /no program \/etc\/ld/],
    [["/usr/bin"], "invalid", /no program \/usr\/bin/],
    [["/bin/sh/x"], "invalid", /no program/],
    [["x".repeat(300)], "invalid", /no program x{60}…/],
    [["./absent"], "invalid", /is not a file of the bundle/],
    [[""], "invalid", /must start with the name of a program/],
    [["sh", "é".repeat(50_000)], "invalid", /over the limit of 100000 bytes/],
    [["sh", "-c", "exit 3", "x".repeat(99_980)], "error", /status 3/],
    [["./garbage"], "error", /exited|cannot start/],
    [["./no-interpreter"], "error", /exited|cannot start/],
    [["sh", "-c", "kill -KILL 0"], "error", /SIGKILL|status 137/],
    [["sh", "-c", "kill -TERM $$"], "error", /SIGTERM|status 143/],
  ];
  test.each([true, false])("trusted: %s", async (trust) => {
    for (const [command, status, cause] of cases) {
      const folder = folderWith({
        "submission.json": { name: "test", command },
        garbage: Buffer.from([0x7f, 0, 1, 2]),
        "no-interpreter": "#!/no/such/thing\n",
      });
      expect(await run(folder, { trust })).toMatchObject({
        status,
        message: expect.stringMatching(cause),
      });
    }
  });
});
