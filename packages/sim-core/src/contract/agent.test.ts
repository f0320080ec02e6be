import { allocateTeam, writeDecision } from "../index.ts";

function written(decision, type = "discrete", sizes = [10]) {
  const spec = {
    observation: { type: "float32", shape: [1] },
    action: { type, sizes, mask: { length: 1 } },
    messageBits: 8,
  };
  const buffers = allocateTeam([spec], 2);
  writeDecision(decision, spec, buffers, 1);
  return [...buffers.actions, ...buffers.messages];
}

test("a decision is an action, alone or with a message", () => {
  expect(written(9)).toEqual([0, 9, 0, 0]);
  expect(written({ action: 3, message: 255 })).toEqual([0, 3, 0, 255]);
  expect(written([1, 2], "multi-discrete", [2, 3])).toEqual([0, 0, 1, 2, 0, 0]);
  expect(written({ action: Int32Array.of(1, 2), message: 4 }, "multi-discrete", [2, 3])).toEqual([
    0, 0, 1, 2, 0, 4,
  ]);
});

test.each([
  10,
  -1,
  1.5,
  Number.NaN,
  2 ** 32,
  "1",
  null,
  undefined,
  true,
  [[1]],
  {},
  { action: 1, message: 256 },
])("%p is refused, not rounded", (decision) =>
  expect(() => written(decision)).toThrow(/must be a whole number from 0 to/),
);

test.each([[[1]], [[1, 3]], [Int32Array.of(1, 3)], [Int32Array.of(-1, 0)], [1], ["ab"]])(
  "%p is refused as a multi-discrete action",
  (decision) => {
    expect(() => written(decision, "multi-discrete", [2, 3])).toThrow(/the action must be/);
  },
);
