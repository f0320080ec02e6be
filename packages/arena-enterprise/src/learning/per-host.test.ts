import { readFileSync, writeFileSync } from "node:fs";
import { DecisionRows, installedPath, MASKED, Random, streamWords } from "@redoubt/sim-core";
import { createEnvironment } from "redoubt";
import { HOST_FEATURES, perHostEncoder } from "./per-host.ts";
import { HOST_FEATURES_V2, perHostV2Encoder } from "./per-host-v2.ts";

test.each([
  ["per-host", perHostEncoder, HOST_FEATURES],
  ["per-host-v2", perHostV2Encoder, HOST_FEATURES_V2],
])(
  "%s uses every feature, and the rows that it keeps never go stale",
  async (_, create, features) => {
    const scenario = { extends: "aggressive-red", phaseTicks: [100, 100, 100] };
    const env = await createEnvironment({ scenario, wrappers: ["alert-detail"], seed: 1 });
    const encoder = create(env.spec);
    const random = new Random(streamWords(0, 0, "test", 1));
    const unused = new Set(Object.keys(features).keys());
    const { observations, masks } = env.reset();
    const seats = env.spec.agents.map((agent) => ({
      agent,
      idleAt: 0,
      twins: [0, 1].map(() => encoder.forSeat(agent, observations[agent.name], masks[agent.name])),
    }));
    for (let tick = 0; tick < 300; tick++) {
      const actions = {};
      for (const seat of seats) {
        const { agent, twins } = seat;
        actions[agent.name] = agent.layout.sleep;
        for (const twin of twins) twin.observe(tick);
        if (tick < seat.idleAt) continue;
        // As a new phase does, this has everything written afresh.
        twins[1].phase = -1;
        for (const host of twins[1].hosts) host.hasChanged = true;
        const [kept, fresh] = twins.map((twin) => {
          const rows = new DecisionRows(encoder.inputs, encoder.choices);
          twin.encode(rows);
          return [rows.featuresFrom(0), rows.actions.subarray(0, rows.rows * rows.choices)];
        });
        expect(kept.join()).toBe(fresh.join());
        for (const [cell, value] of kept[0].entries())
          if (value > 1e-6) unused.delete(cell % encoder.inputs);
        const action = random.pick(kept[1].filter((each) => each !== MASKED));
        for (const twin of twins) twin.remember(action);
        actions[agent.name] = action;
        seat.idleAt = tick + agent.layout.actions[action].duration;
      }
      env.step(actions);
    }
    expect([...unused].map((index) => Object.keys(features)[index])).toEqual([]);
  },
);

test("the manual has the tables; to regenerate them, run: REDOUBT_UPDATE_DOCS=1 npm test -- per-host", () => {
  const path = installedPath("docs/features.md");
  const header = "| | Feature | Meaning |\n|--:|---|---|\n";
  const [before, ...rests] = readFileSync(path, "utf8").split(header);
  const tables = [HOST_FEATURES_V2, HOST_FEATURES].map((features, table) => {
    const rows = Object.entries(features).map(
      ([name, meaning], index) => `| ${index} | \`${name}\` | ${meaning} |\n`,
    );
    return header + rows.join("") + rests[table].replace(/^(\|.*\n)*/, "");
  });
  const wanted = before + tables.join("");
  if (process.env.REDOUBT_UPDATE_DOCS) writeFileSync(path, wanted);
  expect(readFileSync(path, "utf8")).toBe(wanted);
});
