import { moduleBundle, run, SHORT_GAME } from "@redoubt/runner/testing/bundles";
import { chooseAtRandom, streamFor, traceOf } from "@redoubt/sim-core/testing/conformance";
import * as fc from "fast-check";
import { createBatch, createEnvironment, play } from "./index.ts";
import { anyRed, anyScenario } from "./testing/scenarios.ts";

const everyGame = (check) =>
  fc.assert(fc.property(anyScenario, anyRed, fc.nat(), check), { numRuns: 30 });

test("reports change no episode", () =>
  everyGame(async (scenario, red, seed) => {
    const trace = async (wrappers) =>
      traceOf(await createBatch({ scenario, red, wrappers, size: 1 }), 0, seed, 0);
    expect(await trace(["raw-events"])).toEqual(await trace([]));
  }));

test("a defender's events are those behind its own alerts and findings", () =>
  everyGame(async (scenario, red, seed) => {
    const wrappers = ["file-info", "raw-events"];
    const batch = await createBatch({ scenario, red, wrappers, size: 2 });
    const random = streamFor(seed);
    for (const slot of [0, 1]) batch.reset(slot, seed, slot);
    const faults = [];
    while (batch.live[1] === 1) {
      for (const slot of [0, 1]) chooseAtRandom(batch, slot, random);
      batch.step();
      for (const [agent, { observations, reports }] of batch.agents.entries()) {
        const { layout, observation } = batch.spec.agents[agent];
        const row = observations.subarray(observation.shape[0]);
        const shown = layout.hosts.flatMap(({ name, index, networkAlert, processAlert }) =>
          Object.entries({
            connection: networkAlert,
            process: processAlert,
            file: layout.fields.files.offset + index,
          })
            .filter(([, cell]) => row[cell] === 1)
            .map(([kind]) => `${kind} ${name}`),
        );
        const routers = layout.zones.map((zone) => `${zone}_router`);
        const told = reports[1].events
          .filter(({ kind, host }) => kind !== "decoy" && !routers.includes(host))
          .map(({ kind, host }) => `${kind} ${host}`);
        faults.push(...new Set(shown).symmetricDifference(new Set(told)));
      }
    }
    expect(faults).toEqual([]);
  }));

test("the inventory has a defender's own hosts, each at an address of its own, and no more", () =>
  everyGame(async (scenario, red, seed) => {
    const environment = await createEnvironment({ scenario, red, seed, wrappers: ["raw-events"] });
    const { masks } = environment.reset();
    const addresses = environment.agents.flatMap((agent) => {
      const { hosts, zones } = environment.layout(agent);
      const present = hosts.filter(({ analyse }) => masks[agent][analyse]).map(({ name }) => name);
      const listed = environment.report(agent).inventory.flatMap((zone) => zone.hosts);
      expect(new Set(listed.map(({ name }) => name))).toEqual(
        new Set([...present, ...zones.map((zone) => `${zone}_router`)]),
      );
      return listed.map(({ address }) => address);
    });
    expect(new Set(addresses).size).toBe(addresses.length);
  }));

test("a scored module gets the reports that the library's agents do", async () => {
  function createAgent({ layout }) {
    let sum = 0;
    return {
      act(_observation, _mask, report) {
        sum += JSON.stringify(report).length;
        return sum % layout.actions.length;
      },
    };
  }
  const wrappers = ["raw-events"];
  const { scores } = await play(createAgent, { scenario: SHORT_GAME, wrappers, episodes: 103 });
  const bundle = moduleBundle(`export default ${createAgent}`, { wrappers });
  expect([...(await run(bundle, { episodes: 103 })).scores]).toEqual(scores);
});
