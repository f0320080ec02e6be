import { asSeenBy, happeningsOf, stateAt } from "@redoubt/arena-enterprise";
import { lengthOf } from "@redoubt/sim-core";
import { chooseAtRandom, figuresOf, streamFor } from "@redoubt/sim-core/testing/conformance";
import * as fc from "fast-check";
import { createBatch } from "./index.ts";

const scenario = { extends: "cage4", phaseTicks: [50, 50, 50] };

/** Plays three episodes at random, and records the one in the middle. */
async function record(seed, wrappers, changes = {}) {
  const batch = await createBatch({ scenario: { ...scenario, ...changes }, wrappers, size: 3 });
  const random = streamFor(seed);
  const recorder = batch.record(1);
  for (const slot of [0, 1, 2]) batch.reset(slot, seed, slot);
  while (batch.live[1] === 1) {
    for (const slot of [0, 1, 2]) chooseAtRandom(batch, slot, random);
    batch.step();
    recorder.capture();
  }
  return { batch, recording: JSON.parse(JSON.stringify(recorder.finish())) };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const forSeeds = (check) => fc.assert(fc.property(fc.integer(), check), { numRuns: 5 });

test("a recording adds up to the episode's figures, and ends in its true state", () =>
  forSeeds(async (seed) => {
    const { batch, recording } = await record(seed, ["aligned-padding"]);
    const { zones, hosts, frames } = recording;
    const figures = figuresOf(batch, 1);
    const all = (part) => frames.flatMap((frame) => frame[part]);
    const paid = (isWanted) =>
      sum(
        all("penalties")
          .filter(isWanted)
          .map(({ points }) => points),
      );
    for (const name of batch.spec.breakdowns.cause)
      expect(paid(({ cause }) => cause === name)).toBe(figures[name]);
    for (const [zone, { name }] of zones.entries())
      expect(paid(({ host }) => hosts[host].zone === zone)).toBe(figures[`zone:${name}`]);
    expect(all("red").filter(({ kind }) => kind === "exploit")).toHaveLength(figures.exploit);
    expect(all("red").every(({ host }) => host in hosts)).toBe(true);
    expect(all("alerts").filter(({ seen }) => seen.includes("NetworkAlert"))).toHaveLength(
      figures.networkAlerts,
    );

    const state = new Float32Array(lengthOf(batch.spec.state));
    batch.readState(1, state);
    const field = (name) => {
      const { offset, length } = batch.spec.state.fields[name];
      return [...state.subarray(offset, offset + length)];
    };
    const last = stateAt(recording, frames.length - 1);
    expect(last.hosts.map(({ holder }) => +(holder !== null))).toEqual(
      field("held").filter((_, id) => field("present")[id]),
    );
    expect(last.blocks.map(({ zone, from }) => zone * zones.length + from).sort()).toEqual(
      field("blocks")
        .flatMap((isBlocked, cell) => (isBlocked ? cell : []))
        .sort(),
    );
  }));

test("a defender's view has only its own zones, and only what its wrappers show", () =>
  forSeeds(async (seed) => {
    const seenWith = async (wrappers) => {
      const { recording } = await record(seed, wrappers);
      const { frames } = asSeenBy(recording, 4);
      expect(
        frames.flatMap(({ hosts, red, penalties }) => [...hosts, ...red, ...penalties]),
      ).toEqual([]);
      const alerts = frames.flatMap((frame) => frame.alerts);
      expect(
        new Set(alerts.map(({ host }) => recording.zones[recording.hosts[host].zone].defender)),
      ).toEqual(new Set([4]));
      const truth = recording.frames.flatMap((frame) => frame.alerts);
      return { truth, signals: new Set(alerts.flatMap(({ signals }) => signals)) };
    };
    expect((await seenWith([])).signals).toEqual(new Set(["ProcessAlert", "NetworkAlert"]));
    const { truth } = await seenWith(["file-info", "alert-detail"]);
    expect(truth.map(({ seen }) => seen)).toEqual(truth.map(({ signals }) => signals));
  }));

test("a defender's view has its actions' failures only if its wrappers report them", async () => {
  const failuresWith = async (wrappers) => {
    const { recording } = await record(1, wrappers);
    const own = ({ frames }) => frames.filter(({ blue }) => blue[4].hasFailed).length;
    return [own(recording), own(asSeenBy(recording, 4))];
  };
  const [[happened, plain], [all, reported]] = [
    await failuresWith([]),
    await failuresWith(["raw-events"]),
  ];
  expect(Math.min(happened, all)).toBeGreaterThan(0);
  expect([plain, reported]).toEqual([0, all]);
});

test("after the start, every host that falls is told to have been phished or exploited", () =>
  forSeeds(async (seed) => {
    const { recording } = await record(seed, []);
    const phishings = (shown) =>
      shown.frames.map((_, tick) =>
        happeningsOf(shown, tick).flatMap(({ kind, host }) => (kind === "phish" ? host : [])),
      );
    const phished = phishings(recording);
    expect(phished.flat().length).toBeGreaterThan(0);
    for (const [tick, { hosts, red }] of recording.frames.entries().drop(1)) {
      const before = stateAt(recording, tick - 1).hosts;
      const exploited = red.flatMap(({ kind, host, hasSucceeded }) =>
        kind === "exploit" && hasSucceeded ? host : [],
      );
      const fallen = hosts.flatMap(({ host, holder }) =>
        holder && !before[host].holder ? host : [],
      );
      expect([...phished[tick], ...exploited]).toEqual(expect.arrayContaining(fallen));
    }
    const careful = await record(seed, [], { green: { phishingOdds: 0 } });
    expect(phishings(careful.recording).flat()).toEqual([]);
  }));

test("an episode too large to record is refused before it is played", async () => {
  const batch = await createBatch({ scenario: { ...scenario, phaseTicks: [4e4, 1, 1] }, size: 1 });
  expect(() => batch.record(0)).toThrow(/a replay holds up to 5000000/);
});
