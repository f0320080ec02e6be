import { hash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { lengthOf, Random, restoreBatch, rowsOf, saveBatch, streamWords } from "../index.ts";

/** Fills in random actions and messages for one slot, masked or not. */
export function chooseAtRandom(batch, slot, random) {
  for (const [agent, { action, messageBits }] of batch.spec.agents.entries()) {
    for (const [part, size] of action.sizes.entries()) {
      batch.agents[agent].actions[slot * action.sizes.length + part] = random.below(size);
    }
    batch.agents[agent].messages[slot] = random.below(2 ** messageBits);
  }
}

export const streamFor = (label) => new Random(streamWords(label, 0, "test", 1));

export function figuresOf(batch, slot = 0) {
  const values = new Float64Array(batch.spec.figures.length);
  batch.readFigures(slot, values);
  return Object.fromEntries(batch.spec.figures.map((name, index) => [name, values[index]]));
}

const rowOf = (values, batch, slot) => rowsOf(values, batch.size)[slot];

/** One for each side. */
const rewardsOf = (batch, slot) =>
  batch.spec.sides.map((_, side) => batch.rewards[side * batch.size + slot]);

/** Everything that the contract shows of one slot, as text. */
function snapshotOf(batch, slot) {
  const agents = batch.agents.map(({ observations, masks }, agent) => [
    Buffer.from(rowOf(observations, batch, slot).slice().buffer).toString("hex"),
    Buffer.from(rowOf(masks, batch, slot)).toString("hex"),
    batch.isIdle(slot, agent),
  ]);
  return JSON.stringify([
    agents,
    batch.terminated[slot],
    batch.truncated[slot],
    figuresOf(batch, slot),
  ]);
}

/** Plays one episode in `slot`, at random, while the other slots play `others`. */
export function traceOf(batch, slot, seed, episode, others = (_batch, _tick) => {}) {
  const random = streamFor(`${seed}/${episode}`);
  batch.reset(slot, seed, episode);
  const trace = [snapshotOf(batch, slot)];
  for (let tick = 0; batch.live[slot] === 1; tick++) {
    others(batch, tick);
    chooseAtRandom(batch, slot, random);
    batch.step();
    trace.push(snapshotOf(batch, slot) + rewardsOf(batch, slot));
  }
  return trace;
}

/** What every arena must do, under every wrapper and lineup. `create(size)` returns a batch. */
export function testConformance(create) {
  test("an episode depends on its seed, its number and its actions, and on no other slot", async () => {
    const alone = traceOf(await create(1), 0, "seed", 3);
    const batch = await create(3);
    const random = streamFor("neighbours");
    const neighbours = (_, tick) => {
      if (tick % 97 === 5) batch.reset(tick % 2 === 0 ? 0 : 2, tick, tick);
      chooseAtRandom(batch, 0, random);
      chooseAtRandom(batch, 2, random);
    };
    expect(traceOf(batch, 1, "other", 3, neighbours)).not.toEqual(alone);
    expect(traceOf(batch, 1, "seed", 4, neighbours)).not.toEqual(alone);
    expect(traceOf(batch, 1, "seed", 3, neighbours)).toEqual(alone);
  });

  test("an episode ends within maxSteps, and then stands still", async () => {
    const batch = await create(2);
    expect(traceOf(batch, 0, 1, 0).length - 1).toBeLessThanOrEqual(batch.spec.maxSteps);
    expect(batch.terminated[0] + batch.truncated[0]).toBeGreaterThan(0);
    const last = snapshotOf(batch, 0);
    batch.reset(1, 1, 1);
    chooseAtRandom(batch, 0, streamFor("late"));
    batch.step();
    expect(snapshotOf(batch, 0)).toEqual(last);
    for (const reward of rewardsOf(batch, 0)) expect(reward).toBe(0);
  });

  test("observations, masks, changes and figures are as declared", async () => {
    const batch = await create(1);
    const { spec, agents, changes } = batch;
    const random = streamFor("declared");
    batch.reset(0, 2, 0);
    const firstMasks = agents.map(({ masks }) => masks.join());
    const cellsNow = () => Float64Array.from([...changes.observations, ...changes.masks]);
    const copy = changes && cellsNow();
    const state = new Float32Array(lengthOf(spec.state));
    const strays = (values, { fields }) =>
      Object.entries(fields).filter(([, { offset, length, high, low = 0 }]) =>
        values.subarray(offset, offset + length).some((value) => value < low || value > high),
      );
    const scores = spec.sides.map(() => 0);
    while (batch.live[0] === 1) {
      chooseAtRandom(batch, 0, random);
      batch.step();
      for (const [side, reward] of rewardsOf(batch, 0).entries()) scores[side] += reward;
      batch.readState(0, state);
      expect(strays(state, spec.state)).toEqual([]);
      expect(
        spec.agents.flatMap(({ observation }, agent) =>
          strays(agents[agent].observations, observation),
        ),
      ).toEqual([]);
      if (changes) {
        const now = cellsNow();
        for (const cell of changes.cells.items.subarray(0, changes.cells.length))
          copy[cell] = now[cell];
        expect(copy.findIndex((value, cell) => value !== now[cell])).toBe(-1);
      }
    }
    for (const [agent, { observation, action }] of spec.agents.entries()) {
      expect(agents[agent].observations.length).toBe(lengthOf(observation));
      expect(Object.values(observation.fields).reduce((sum, { length }) => sum + length, 0)).toBe(
        lengthOf(observation),
      );
      if (action.mask.fixed) expect(agents[agent].masks.join()).toBe(firstMasks[agent]);
    }
    const figures = figuresOf(batch);
    for (const [side, { score }] of spec.sides.entries())
      expect(figures[score]).toBeCloseTo(scores[side]);
    for (const parts of Object.values(spec.breakdowns)) {
      expect(parts.reduce((sum, name) => sum + figures[name], 0)).toBeCloseTo(scores[0]);
    }
    expect(JSON.stringify(JSON.parse(JSON.stringify(spec)))).toBe(JSON.stringify(spec));
  });

  test("every agent is of one side, and every side has a reward in each slot", async () => {
    const { spec, rewards } = await create(3);
    expect(spec.sides.reduce((sum, { agents }) => sum + agents, 0)).toBe(spec.agents.length);
    expect(rewards).toHaveLength(3 * spec.sides.length);
  });

  test("recording an episode changes nothing in it, and gives plain JSON", async () => {
    const batch = await create(1);
    const recorder = batch.record(0);
    const step = () => {
      batch.step();
      recorder.capture();
    };
    expect(traceOf({ ...batch, step }, 0, 5, 0)).toEqual(traceOf(await create(1), 0, 5, 0));
    expect(JSON.parse(JSON.stringify(recorder.finish()))).toEqual(recorder.finish());
  });

  test("a snapshot goes on as the original does, here or in another batch, and a fork repeats", async () => {
    const [batch, used, fresh] = [await create(2), await create(2), await create(2)];
    const state = new Float32Array(lengthOf(batch.spec.state));
    const digest = (array) => hash("md5", array);
    const look = (each, slot) => {
      each.readState(slot, state);
      const rows = each.agents.flatMap(({ observations, masks, reports }, agent) => [
        ...[observations, masks].map((values) => digest(rowOf(values, each, slot))),
        [each.isIdle(slot, agent), each.ownReward(slot, agent), reports?.[slot]],
      ]);
      const flags = [each.terminated, each.truncated, each.live].map((flag) => flag[slot]);
      const rest = [rewardsOf(each, slot), figuresOf(each, slot), each.details?.(slot)];
      return JSON.stringify([rows, flags, rest, digest(state)]);
    };
    const play = (each, ticks, label) => {
      const random = streamFor(label);
      const trace = [look(each, 0), look(each, 1)];
      for (let tick = 1; tick <= ticks; tick++) {
        for (const slot of [0, 1]) chooseAtRandom(each, slot, random);
        each.step();
        trace.push(each.rewards.join());
        if (tick < 4 || tick % 16 === 0 || tick === ticks) trace.push(look(each, 0), look(each, 1));
      }
      return trace;
    };
    const { maxSteps } = batch.spec;
    const third = Math.ceil(maxSteps / 3);
    for (const slot of [0, 1]) used.reset(slot, "other", slot);
    for (const slot of [0, 1]) batch.reset(slot, "saved", slot);
    play(batch, third, "before");
    batch.reset(1, "saved", 2);
    // From a new episode, from the middle, and from one that is over.
    for (let round = 0; round < 3; round++) {
      const snapshot = saveBatch(batch);
      const original = play(batch, third, round);
      const forks = [];
      for (const each of [fresh, used, batch]) {
        restoreBatch(each, snapshot, { seed: "fork" });
        forks.push(play(each, third, round));
        restoreBatch(each, deserialize(serialize(snapshot)));
        expect(play(each, third, round)).toEqual(original);
      }
      expect(forks[0].slice(0, 2)).toEqual(original.slice(0, 2));
      expect(forks).toEqual([forks[0], forks[0], forks[0]]);
      play(used, round + 1, "astray");
    }
  });

  test("an action out of range is refused, and changes nothing", async () => {
    const batch = await create(2);
    batch.reset(0, 3, 0);
    batch.reset(1, 3, 1);
    const before = snapshotOf(batch, 0);
    const { actions } = batch.agents.at(-1);
    for (const action of [-1, batch.spec.agents.at(-1).action.sizes.at(-1)]) {
      actions[actions.length - 1] = action;
      expect(() => batch.step()).toThrow(/must be a whole number from 0 to/);
    }
    expect(snapshotOf(batch, 0)).toEqual(before);
  });
}
