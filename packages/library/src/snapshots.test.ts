import { appendObservation, createEnvironment, RedAction } from "./index.ts";

const sleepOf = (env) =>
  Object.fromEntries(env.agents.map((name) => [name, env.layout(name).sleep]));

function playOn(env) {
  const sleep = sleepOf(env);
  for (let tick = 0; tick < 100; tick++) env.step(sleep);
  return env.figures();
}

test("a restored environment plays the same rest and the same next episode, and a fork others", async () => {
  const [env, other] = [await createEnvironment(), await createEnvironment()];
  expect(env.seed).not.toBe(other.seed);
  env.reset();
  playOn(env);
  const snapshot = env.save();
  const future = (each) => {
    const rest = playOn(each);
    each.reset();
    return [rest, playOn(each)];
  };
  const original = future(env);
  other.restore(structuredClone(snapshot));
  expect(future(other)).toEqual(original);
  other.restore(snapshot, { seed: 1 });
  for (const [index, figures] of future(other).entries())
    expect(figures).not.toEqual(original[index]);
});

test("a snapshot of another game is refused", async () => {
  const snapshot = (await createEnvironment()).save();
  for (const options of [{ red: "discovery" }, { wrappers: ["padding"] }, { scenario: "tiny" }]) {
    const env = await createEnvironment(options);
    expect(() => env.restore(snapshot)).toThrow("the snapshot is of another");
  }
});

test("code of the user's own that may remember something is refused", async () => {
  const choose = (target) => ({ choose: () => ({ action: RedAction.Sleep, target }) });
  const red = { name: "mine", create: ({ startHost }) => choose(startHost) };
  const counter = appendObservation({ name: "counter", length: () => 1, create: () => () => {} });
  for (const [options, named] of [
    [{ red }, "opponent mine"],
    [{ wrappers: [counter] }, "wrapper counter"],
  ]) {
    const env = await createEnvironment(options);
    expect(() => env.save()).toThrow(`what its ${named} remembers is unknown`);
  }
});
