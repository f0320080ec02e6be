import { chooseAtRandom, figuresOf, streamFor } from "@redoubt/sim-core/testing/conformance";
import * as fc from "fast-check";
import { createBatch, createEnvironment, RedAction } from "./index.ts";
import { anyRed, anyScenario, anyWrappers } from "./testing/scenarios.ts";

async function started(options, seed) {
  const batch = await createBatch({ ...options, size: 1 });
  batch.reset(0, seed, 0);
  return batch;
}

const fieldOf = (batch, agent, name) => {
  const { offset, length } = batch.spec.agents[agent].observation.fields[name];
  return batch.agents[agent].observations.subarray(offset, offset + length).join("");
};

test("rewards are never positive, and the parts sum to the score", () =>
  fc.assert(
    fc.property(anyScenario, anyRed, fc.nat(), async (scenario, red, seed) => {
      const batch = await started({ scenario, red }, seed);
      const random = streamFor(seed);
      const rewards = [];
      let own = 0;
      while (batch.live[0] === 1) {
        chooseAtRandom(batch, 0, random);
        batch.step();
        rewards.push(batch.rewards[0]);
        for (const agent of batch.agents.keys()) own += batch.ownReward(0, agent);
      }
      const figures = figuresOf(batch);
      expect(rewards.filter((reward) => !(reward <= 0))).toEqual([]);
      expect(rewards.reduce((sum, reward) => sum + reward)).toBeCloseTo(figures.score);
      expect(own + figures["zone:contractor_network_subnet"]).toBeCloseTo(figures.score);
      for (const parts of Object.values(batch.spec.breakdowns)) {
        expect(parts.reduce((sum, name) => sum + figures[name], 0)).toBeCloseTo(figures.score);
      }
    }),
  ));

test("the figures summed over ticks agree with the true state", () =>
  fc.assert(
    fc.property(anyScenario, anyRed, fc.nat(), async (scenario, red, seed) => {
      const environment = await createEnvironment({ scenario, red, seed });
      const { fields } = environment.spec.state;
      const { allZones } = environment.layout("blue_agent_0");
      const slots = fields.held.length / allZones.length;
      const countIn = (state, { offset, length }) =>
        state
          .subarray(offset, offset + length)
          .filter(
            (mark, id) => mark && allZones[Math.floor(id / slots)] !== "contractor_network_subnet",
          ).length;
      const random = streamFor(seed);
      const sums = { heldHostTicks: 0, rootHostTicks: 0 };
      for (let step = environment.reset(); !step.truncated;) {
        step = environment.step(
          Object.fromEntries(
            environment.agents.map((name) => [name, random.below(step.masks[name].length)]),
          ),
        );
        const state = environment.state();
        sums.heldHostTicks += countIn(state, fields.held);
        sums.rootHostTicks += countIn(state, fields.root);
      }
      expect(environment.figures()).toMatchObject(sums);
    }),
    { numRuns: 30 },
  ));

test("wrappers, in any order, agree with the unwrapped game", () =>
  fc.assert(
    fc.property(anyScenario, anyWrappers, fc.nat(), async (scenario, wrappers, seed) => {
      const plain = await started({ scenario }, seed);
      const wrapped = await started({ scenario, wrappers }, seed);
      expect((await started({ scenario, wrappers: wrappers.toSorted() }, seed)).spec).toEqual(
        wrapped.spec,
      );
      const random = streamFor(seed);
      const seen = (batch) =>
        plain.spec.agents
          .flatMap(({ observation }, agent) =>
            Object.keys(observation.fields).map((name) => fieldOf(batch, agent, name)),
          )
          .join();
      while (plain.live[0] === 1) {
        chooseAtRandom(wrapped, 0, random);
        for (const [agent, { action }] of plain.spec.agents.entries()) {
          const { actions, messages, masks } = wrapped.agents[agent];
          const label = wrapped.spec.agents[agent].action.labels[actions[0]];
          const same = action.labels.indexOf(label.replace("[Padding] ", ""));
          expect(masks[actions[0]]).toBe(
            label.startsWith("[Padding]") ? 0 : plain.agents[agent].masks[same],
          );
          plain.agents[agent].actions[0] = same;
          plain.agents[agent].messages[0] = messages[0];
        }
        plain.step();
        wrapped.step();
        expect(seen(wrapped)).toBe(seen(plain));
      }
      expect(figuresOf(wrapped)).toEqual(figuresOf(plain));
    }),
    { numRuns: 40 },
  ));

test("under aligned padding, an index has the same kind and field for all defenders", () =>
  fc.assert(
    fc.property(anyScenario, anyWrappers, async (scenario, others) => {
      const { spec } = await createBatch({
        scenario,
        wrappers: [...others, "aligned-padding"],
        size: 1,
      });
      const shapes = spec.agents.map(({ layout }) =>
        JSON.stringify([layout.fields, layout.actions.map(({ kind }) => kind)]),
      );
      expect(new Set(shapes).size).toBe(1);
    }),
    { numRuns: 30 },
  ));

describe("nothing that a defender cannot know changes its observation", () => {
  const wrappers = ["file-info", "alert-detail"];
  const sightOf = (batch, agent) =>
    batch.agents[agent].observations.join("") + batch.agents[agent].masks.join("");

  test("silent footholds, escalations, impacts and probes", () =>
    fc.assert(
      fc.property(anyScenario, fc.nat(), async (scenario, seed) => {
        const silent = [
          RedAction.Discover,
          RedAction.Probe,
          RedAction.Escalate,
          RedAction.Impact,
          RedAction.Withdraw,
        ];
        const sneaky = {
          name: "sneaky",
          create: ({ random, startHost }) => ({
            choose: () => ({ action: random.pick(silent), target: startHost }),
          }),
        };
        const clean = await started(
          { scenario: { ...scenario, red: { startInside: [] } }, red: "sleep", wrappers },
          seed,
        );
        const held = await started(
          {
            scenario: { ...scenario, red: { startInside: [0, 1, 2, 3, 4, 5] } },
            red: sneaky,
            wrappers,
          },
          seed,
        );
        const random = streamFor(seed);
        while (clean.live[0] === 1) {
          for (const [agent, { layout }] of clean.spec.agents.entries()) {
            // Only an Analyse could find them.
            const action = random.between(layout.hosts.length, layout.actions.length - 1);
            clean.agents[agent].actions[0] = held.agents[agent].actions[0] = action;
          }
          clean.step();
          held.step();
          for (const agent of clean.agents.keys())
            expect(sightOf(held, agent)).toBe(sightOf(clean, agent));
        }
      }),
      { numRuns: 30 },
    ));

  test("what other defenders analyse, restore and deploy", () =>
    fc.assert(
      fc.property(anyScenario, fc.nat(), fc.nat(4), async (scenario, seed, watcher) => {
        const [idle, busy] = await Promise.all(
          [0, 1].map(() => started({ scenario, red: "sleep", wrappers }, seed)),
        );
        const random = streamFor(seed);
        while (idle.live[0] === 1) {
          for (const [agent, { layout }] of idle.spec.agents.entries()) {
            const action = random.pick(layout.hosts)[
              random.pick(["analyse", "remove", "restore", "deployDecoy"])
            ];
            busy.agents[agent].actions[0] = action;
            idle.agents[agent].actions[0] = agent === watcher ? action : layout.sleep;
          }
          idle.step();
          busy.step();
          expect(sightOf(busy, watcher)).toBe(sightOf(idle, watcher));
        }
      }),
      { numRuns: 30 },
    ));
});
