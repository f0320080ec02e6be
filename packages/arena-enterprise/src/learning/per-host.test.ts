import { readFileSync, writeFileSync } from "node:fs";
import { DecisionRows, installedPath } from "@redoubt/sim-core";
import { createEnvironment } from "redoubt";
import { HOST_FEATURES, perHostEncoder } from "./per-host.ts";

test("every named feature is written", async () => {
  const env = await createEnvironment({ wrappers: ["alert-detail"] });
  const { observations, masks } = env.reset();
  const [agent] = env.spec.agents;
  const encoder = perHostEncoder(env.spec);
  const rows = new DecisionRows(Object.keys(HOST_FEATURES).length, encoder.choices);
  rows.add(100);
  rows.features.fill(Number.NaN);
  rows.clear();
  encoder.forSeat(agent, observations[agent.name], masks[agent.name]).encode(rows);
  expect(rows.rows).toBeGreaterThan(0);
  expect(rows.featuresFrom(0).filter(Number.isNaN)).toHaveLength(0);
});

test("the manual has the table; to regenerate it, run: REDOUBT_UPDATE_DOCS=1 npm test -- per-host", () => {
  const path = installedPath("docs/training.md");
  const rows = Object.entries(HOST_FEATURES).map(
    ([name, meaning], index) => `| ${index} | \`${name}\` | ${meaning} |\n`,
  );
  const header = "| | Feature | Meaning |\n|--:|---|---|\n";
  const [before, rest] = readFileSync(path, "utf8").split(header);
  const wanted = before + header + rows.join("") + rest.replace(/^(\|.*\n)*/, "");
  if (process.env.REDOUBT_UPDATE_DOCS) writeFileSync(path, wanted);
  expect(readFileSync(path, "utf8")).toBe(wanted);
});
