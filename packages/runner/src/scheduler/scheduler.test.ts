import { setTimeout as sleep } from "node:timers/promises";
import { Game } from "@redoubt/arenas";
import { readScenario } from "@redoubt/sim-core";
import * as fc from "fast-check";
import { evaluate, locateBundle, readBundle, runOf, Scheduler } from "../index.ts";
import { acting, moduleBundle, SHORT_GAME } from "../testing/bundles.ts";
import { ThreadBackend } from "./threads.ts";

const { match } = await Game.open(readScenario(SHORT_GAME));
const bundle = await readBundle(locateBundle("sleep"));

/** A scheduler on a back end whose chunks end when `take` does. A run's seed is its name. */
function scheduling(lanes, take, pace = { turnSeconds: 0, slowSeconds: 1000 }) {
  const seen = { started: [], open: 0 };
  const session = {
    spec: { figures: ["score"] },
    async play({ seed, first, count }) {
      seen.started.push(seed);
      const log = `${first} `;
      return (await take(seed, first / 100)) === "fails"
        ? { log, failure: { status: "error", message: log } }
        : { log, figures: Float64Array.from({ length: count }, (_, row) => 1 / (first + row + 1)) };
    },
    [Symbol.asyncDispose]: async () => seen.open--,
  };
  const scheduler = new Scheduler({ lanes, open: async () => ++seen.open && session }, pace);
  const play = (name, chunks, more = {}) =>
    scheduler.play({
      run: runOf(match, name, 100 * chunks),
      load: () => ({ bundle }),
      owner: name[0],
      ...more,
    });
  return { play, seen };
}

test("the order in which chunks end changes no result, and the first failure is the one that counts", () =>
  fc.assert(
    fc.property(
      fc.array(fc.record({ wait: fc.nat(4), fails: fc.nat(9) }), { minLength: 1, maxLength: 12 }),
      async (chunks) => {
        const outcomeOn = async (lanes) => {
          const take = (_, index) =>
            sleep(chunks[index].wait, chunks[index].fails === 0 && "fails");
          const { play, seen } = scheduling(lanes, take);
          return { ...(await play("a", chunks.length)), seconds: 0, open: seen.open };
        };
        expect(await outcomeOn(4)).toEqual({ ...(await outcomeOn(1)), open: 0 });
      },
    ),
    { numRuns: 25 },
  ));

test("a team with many runs gets no more turns than a team with one", async () => {
  const { play, seen } = scheduling(1, () => sleep(5));
  await Promise.all([...["a1", "a2", "a3", "a4", "b1", "c1"].map((name) => play(name, 1))]);
  expect(seen.started).toEqual(["a1", "b1", "c1", "a2", "a3", "a4"]);
});

test("every lane is used while runs wait", async () => {
  const all = Promise.withResolvers();
  const { play, seen } = scheduling(3, () =>
    seen.started.length === 3 ? all.resolve() : all.promise,
  );
  const outcomes = await Promise.all(["a", "b", "c"].map((name) => play(name, 1)));
  expect(outcomes.map(({ status }) => status)).toEqual(["ok", "ok", "ok"]);
});

test("a slow entry that holds every lane holds up nobody, and its team gets no spare one", async () => {
  const slow = Promise.withResolvers();
  const { play, seen } = scheduling(2, (name) => name[0] === "s" && slow.promise, {
    turnSeconds: 10,
    slowSeconds: 0.02,
  });
  const first = play("s1", 9);
  while (seen.started.length < 2) await sleep(1);
  await sleep(30);
  const second = play("s2", 1);
  await Promise.all([play("a", 3), play("b", 3)]);
  expect(seen.started.filter((name) => name[0] === "s")).toEqual(["s1", "s1"]);
  slow.resolve();
  expect(await Promise.all([first, second])).toMatchObject([{ status: "ok" }, { status: "ok" }]);
});

test("a run that is abandoned gives up its session and its lanes", async () => {
  const { play, seen } = scheduling(1, (name) => name === "a" && new Promise(() => {}));
  const controller = new AbortController();
  const abandoned = play("a", 5, { signal: controller.signal });
  while (seen.started.length < 1) await sleep(1);
  controller.abort(new Error("withdrawn"));
  await expect(abandoned).rejects.toThrow("withdrawn");
  expect([(await play("b", 2)).status, seen.open]).toEqual(["ok", 0]);
});

test("a thread that is handed on keeps nothing of the bundle before", async () => {
  const policy = await readBundle(locateBundle("ppo-flat"));
  const { wrappers } = policy.manifest;
  const before = await Promise.all(
    ["return { action: 0, message: 255 }", "if (tick === 5) throw 1"].map((body) =>
      readBundle(moduleBundle(acting(body), { wrappers })),
    ),
  );
  const run = runOf(match, 0, 20);
  const { scores } = await evaluate(policy, run);
  await using threads = new ThreadBackend(1, {});
  const scheduler = new Scheduler(threads);
  for (const other of before) {
    await scheduler.play({ run, load: () => ({ bundle: other }) });
    expect((await scheduler.play({ run, load: () => ({ bundle: policy }) })).scores).toEqual(
      scores,
    );
  }
});
