import { actionOf, assemble, gymOf, stepBytes, targetOf } from "../testing/targets.ts";

const when = (byte, body) => `(if (i32.eq (call $byte) (i32.const ${byte})) (then ${body}))`;
const REJECT = { top: '(import "env" "reject" (func $reject))' };

test("a target that loops, recurses, grows, fills or rejects is stopped, and the next run is clean", async () => {
  const scribble =
    "(i32.store offset=5000 (i32.const 2) (i32.const -1)) (global.set $flag (i32.const 1))";
  const deeds = [
    ["limit", "(loop $ever (br $ever))"],
    ["trap", "(call $run (i32.const 0))"],
    ["limit", "(drop (memory.grow (i32.const 1024)))"],
    ["limit", "(loop $ever (drop (memory.grow (i32.const 64))) (br $ever))"],
    ["ok", "(drop (memory.grow (i32.const 2))) (i32.store (i32.const 70000) (i32.const 1))"],
    [
      "limit",
      "(loop $ever (memory.fill (i32.const 100) (i32.const 7) (i32.const 60000)) (br $ever))",
    ],
    ["ok", "(memory.copy (i32.const 9215) (i32.const 5002) (i32.const 4))"],
    ["ok", "(v128.store32_lane 0 (i32.const 9216) (v128.const i32x4 1 1 1 1))"],
    ["ok", "(memory.init $bytes (i32.const 9216) (i32.const 0) (i32.const 2)) (data.drop $bytes)"],
    ["trap", "(i32.store (i32.const 70000) (i32.const 1))"],
    ["trap", "(drop (i32.load offset=65533 (i32.const 0)))"],
    ["trap", "(memory.copy (i32.const 9216) (i32.const 65535) (i32.const 2))"],
    [
      "ok",
      "(drop (memory.grow (i32.const 1))) (if (i32.load (i32.const 70000)) (then (unreachable)))",
    ],
    ["ok", "(call $reject) (unreachable)"],
  ];
  const isSoiled = [
    "(global.get $flag)",
    "(i32.load (i32.const 5002))",
    "(i32.load (i32.const 9216))",
    "(i32.load (i32.const 1))",
    "(i32.ne (memory.size) (i32.const 1))",
  ];
  const gym = await gymOf(
    targetOf(
      `${when(0, isSoiled.map((test) => `(if ${test} (then (unreachable)))`).join(" "))}
       ${deeds.map(([, deed], index) => when(index + 1, scribble + deed)).join("\n")}`,
      { top: `${REJECT.top} (global $flag (mut i32) (i32.const 0)) (data $bytes "ab")` },
    ),
  );
  const clean = Buffer.from(stepBytes(gym, []).observation);
  for (const [index, [status]] of [...deeds.entries(), ...deeds.entries()]) {
    const { reward, info } = stepBytes(gym, [index + 1, 9, 9, 9]);
    expect([index, info.status, reward > 0]).toEqual([index, status, status === "ok"]);
    expect([index, clean.equals(stepBytes(gym, []).observation)]).toEqual([index, true]);
  }
  // Only a trap is a crash.
  expect(stepBytes(gym, []).info.totalCoverage.crashes).toBe(8);
});

test.each([
  [
    "another import",
    () => targetOf("", { top: '(import "env" "fopen" (func))' }),
    /target: imports env\.fopen; a target may import only/,
  ],
  [
    "an imported memory",
    () => assemble('(import "env" "reject" (memory 1))'),
    /imports env\.reject; a target may import only/,
  ],
  [
    "no run",
    () => assemble('(memory (export "memory") 1) (func (export "input_ptr"))'),
    /does not export the function "run"/,
  ],
  ["no module", () => Buffer.from("int main() {}"), /is not a WebAssembly module/],
  [
    "too much memory",
    () => targetOf("", { pages: "1025" }),
    /more memory than the limit of 64 MiB/,
  ],
  [
    "no room for the input",
    () => targetOf("", { pages: "0" }),
    /input_ptr\(\) must give the address of 4 bytes/,
  ],
  [
    "an endless start",
    () => targetOf("", { top: "(func $spin (loop $ever (br $ever))) (start $spin)" }),
    /does not start: it passes a limit/,
  ],
  [
    "a table that changes",
    () =>
      targetOf("(table.set 0 (i32.const 0) (table.get 0 (i32.const 1)))", {
        top: "(table 2 funcref)",
      }),
    /uses the instruction TableSet/,
  ],
  [
    "exceptions",
    () => targetOf("(throw $oops)", { top: "(tag $oops)" }),
    /uses the instruction Throw/,
  ],
])("a module with %s is refused", async (_, bytes, message) => {
  await expect(gymOf(bytes())).rejects.toThrow(message);
});

test("any target can use WASI, which writes only to its memory, and for one run", async () => {
  const top = `(import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "sock_accept" (func $accept (param i32 i32 i32) (result i32)))`;
  const fill = (address) => `(drop (call $random (i32.const ${address}) (i32.const 8)))`;
  const isFilled = "(i64.ne (i64.load (i32.const 9000)) (i64.const 0))";
  const body = [
    `(if ${isFilled} (then (unreachable)))`,
    when(1, `${fill(9000)} (if (i32.eqz ${isFilled}) (then (unreachable)))`),
    when(2, fill(65530)),
    when(
      3,
      "(if (i32.eqz (call $accept (i32.const 3) (i32.const 0) (i32.const 0))) (then (unreachable)))",
    ),
  ];
  const gym = await gymOf(targetOf(body.join(" "), { top }));
  const statuses = [1, 1, 2, 3].map((byte) => stepBytes(gym, [byte]).info.status);
  expect(statuses).toEqual(["ok", "ok", "trap", "ok"]);
});

test("every way to branch has its probes", async () => {
  const branches = {
    "if without else": when(1, "(nop)"),
    br_if: "(block $out (br_if $out (call $byte)) (nop))",
    "br_if with a value":
      "(drop (block $out (result i32) (drop (br_if $out (i32.const 5) (call $byte))) (i32.const 6)))",
    br_table: "(block $b (block $a (br_table $a $b (call $byte))) (nop))",
    "a loop's end":
      "(loop $again (br_if $again (i32.le_u (local.tee $count (i32.add (local.get $count) (i32.const 1))) (call $byte))))",
  };
  for (const [name, body] of Object.entries(branches)) {
    const gym = await gymOf(targetOf(body));
    expect([name, [0, 1, 1].map((byte) => stepBytes(gym, [byte]).done)]).toEqual([
      name,
      [false, false, true],
    ]);
  }
});

test("the row is the destination, and a transition taken 256 times counts as never taken", async () => {
  const bytes = targetOf(
    `(call $probe (i32.const 0))
     (loop $again (call $probe (i32.const 1))
       (br_if $again (i32.le_u (local.tee $count (i32.add (local.get $count) (i32.const 1))) (i32.load16_u (i32.const 0)))))`,
    { top: '(import "mine" "probe" (func $probe (param i32)))' },
  );
  const gym = await gymOf(bytes);
  const cellsOf = (...input) =>
    [...gym.stepRaw(actionOf(gym, input)).stepCoverage.counts].map(([cell, count]) => [
      cell >> 8,
      cell & 255,
      count,
    ]);
  const [[first], [second]] = cellsOf();
  expect(cellsOf(7)).toEqual([
    [first, 0, 1],
    [second, first, 1],
    [second, second, 7],
  ]);
  expect(cellsOf(1, 1)).toEqual(cellsOf(1));
  expect(
    [stepBytes(gym, []), stepBytes(gym, [0, 1])].map(({ reward, done }) => [reward, done]),
  ).toEqual([
    [2, false],
    [2, true],
  ]);

  const other = await gymOf(bytes, { idSeed: "other" });
  expect([...stepBytes(other, []).info.stepCoverage.counts.keys()]).not.toContain(256 * first);
});
