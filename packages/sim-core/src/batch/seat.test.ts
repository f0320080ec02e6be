import * as fc from "fast-check";
import { allocateTeam, Seat } from "../index.ts";

const NOTHING = 9;
const EPISODES = 3;

function seatOf(createAgent, { type = "uint8", length = 11, timing = { wait: NOTHING } } = {}) {
  const spec = {
    observation: { type, shape: [length] },
    action: { type: "discrete", sizes: [10], labels: [], mask: { length: 1 }, timing },
    messageBits: 8,
  };
  const buffers = allocateTeam([spec], EPISODES);
  const seat = new Seat(spec, buffers, new Int32Array(4 * EPISODES), EPISODES);
  seat.fill(createAgent, () => new Uint8Array());
  /** Returns the middle slot's action and message. */
  const tick = () => {
    seat.act(Uint8Array.of(0, 1, 0));
    return `${buffers.actions[1]}/${buffers.messages[1]}`;
  };
  return { tick, row: buffers.observations.subarray(length, 2 * length), buffers };
}

test("an agent that waits is not asked, and does and says nothing", () => {
  const waits = [2, 0, 1, Infinity];
  const { tick } = seatOf(() => ({ act: () => ({ action: 1, message: 7, wait: waits.shift() }) }));
  expect(Array.from({ length: 9 }, tick).join(" ")).toBe("1/7 9/0 9/0 1/7 1/7 9/0 1/7 9/0 9/0");
});

test("it notices watched cells while it waits, and can end the wait", () => {
  const noticed = [];
  const { tick, row } = seatOf(() => ({
    watches: [{ offset: 2, length: 3 }],
    notice: (cells, now) => noticed.push(`${now}: ${cells}`) > 1,
    act: () => ({ action: 1, wait: Infinity }),
  }));
  const played = [[], [1, 5], [2, 4], [], [3], []].map((cells) => {
    row.fill(0);
    for (const cell of cells) row[cell] = 1;
    return tick();
  });
  expect(noticed).toEqual(["2: 2,4", "4: 3"]);
  expect(played.join(" ")).toBe("1/0 9/0 9/0 9/0 1/0 9/0");
});

test("it notices exactly its own watched cells that are not 0, however the fields lie", () => {
  const field = fc.record({ offset: fc.nat(6), length: fc.nat(5) });
  const values = fc.array(fc.constantFrom(0, 0, 1, 3), { minLength: 33, maxLength: 33 });
  const type = fc.constantFrom("uint8", "int32", "float32");
  fc.assert(
    fc.property(fc.array(field), values, type, (watches, values, type) => {
      let noticed = [];
      const notice = (cells) => {
        noticed = cells;
      };
      const { tick, row, buffers } = seatOf(() => ({ watches, notice, act: () => 0 }), { type });
      buffers.observations.set(values);
      tick();
      const isWatched = (cell) =>
        watches.some(({ offset, length }) => cell >= offset && cell < offset + length);
      expect(noticed).toEqual([...row.keys()].filter((cell) => row[cell] && isWatched(cell)));
    }),
  );
});

test("a wait or a watch that cannot be honoured is refused", () => {
  const waiting = (wait) => () => ({ act: () => ({ action: 0, wait }) });
  for (const wait of [-1, 1.5, "2", Number.NaN])
    expect(seatOf(waiting(wait)).tick).toThrow(/the wait must be a whole number/);
  expect(seatOf(waiting(1), { timing: null }).tick).toThrow(/whose actions take time/);
  const batched = () => ({ act: () => Array(EPISODES).fill({ action: 0, wait: 1 }) });
  expect(seatOf(Object.assign(batched, { isBatched: true })).tick).toThrow(/plays one episode/);
  for (const watches of [undefined, [undefined], ["files"], [{ offset: 10, length: 2 }]])
    expect(() => seatOf(() => ({ watches, notice() {}, act: () => 0 }))).toThrow(/list of fields/);
});
