import { globSync, readFileSync } from "node:fs";
import { installedPath } from "@redoubt/sim-core";
import { defaultSettings, listTrainable } from "./defaults.ts";

test.each([
  [{ algorithm: "ppo" }, "cage4", "per-host-v2"],
  [{ algorithm: "dqn" }, "chain-10", "per-node-v2"],
  [{ algorithm: "tabular-q" }, "chain-10", "per-node"],
  [{ algorithm: "dqn", network: "flat" }, "cage4", "flat"],
  [{ algorithm: "ppo", network: "per-request" }, "web", "per-request"],
  [{ algorithm: "ppo", side: "attacker" }, "chain-10", "per-node-v2"],
])("%j with no scenario means %s and %s", async (wanted, scenario, network) => {
  const settings = await defaultSettings(wanted);
  expect(settings).toMatchObject({ scenario: [scenario], network, side: undefined });
});

test("no arena, nor its scenario or network, is named by what trains and plays policies", async () => {
  const names = (await listTrainable())
    .flatMap(({ arena, encoding }) => [arena.name, arena.defaultScenario, encoding.name])
    .filter((name) => name !== "flat");
  const files = globSync(installedPath("packages/{policy,trainer}/src/**/*.ts"));
  const sources = files.filter((file) => !file.endsWith(".test.ts"));
  expect(sources.length).toBeGreaterThan(20);
  const text = sources.map((file) => readFileSync(file, "utf8")).join();
  expect(names.filter((name) => text.includes(name))).toEqual([]);
});
