import { readScenario } from "@redoubt/sim-core";
import { checkScenario } from "./check.ts";

const RZA = "restricted_zone_a_subnet";
const table = (K) => ({ red: { strategies: { "finite-state": { actions: { K } } } } });

test.each([
  [{ gren: {} }, /unknown key "gren"; use one of: .*green/],
  [{ green: { phishingOdds: "0.1" } }, /green\.phishingOdds: must be a number, not "0.1"/],
  [{ green: { phishingOdds: 75 } }, /green\.phishingOdds: must be at most 1, not 75/],
  [{ green: { phishingOdds: null } }, /green: "phishingOdds" is missing; add it/],
  [
    { green: { activityWeights: { nothing: 0, access: 0, work: 0 } } },
    /activityWeights: are all 0/,
  ],
  [{ blue: { durations: { restore: 0 } } }, /blue\.durations\.restore: must be at least 1/],
  [table({ discover: 0.6 }), /actions\.K: the probabilities .* sum to 1\.1; make them sum to 1/],
  [table({ teleport: 0 }), /actions\.K: unknown action "teleport"/],
  [{ red: { defaultStrategy: "x" } }, /red\.defaultStrategy: unknown red strategy "x"/],
  [{ red: { startInside: [6] } }, /red\.startInside: unknown attacker "6"/],
  [{ red: { exploitOrder: ["ssh"] } }, /red\.exploitOrder: does not list "mail"/],
  [{ hosts: { users: { max: 5000 } } }, /hosts: 9 zones of 5006 slots are over the limit of 10000/],
  [{ hosts: { users: { max: 2 } } }, /hosts\.users: min \(3\) is above max \(2\)/],
  [{ hosts: { services: ["ftp"] } }, /hosts\.services: unknown service "ftp"/],
  [{ phaseTicks: [50_000, 50_000, 1] }, /phaseTicks: add up to 100001; the limit is 100000/],
  [{ phaseTicks: [10, 10] }, /penalties\.access: has 3 values; give 2/],
  [{ zones: { "my zone": {} } }, /zones: "my zone" is not a valid name; start with a letter/],
  [{ zones: { lab: {} } }, /zones\.lab: has hosts, so it needs an "attacker"/],
  [{ zones: { internet_subnet: null } }, /mayTalkTo: unknown zone "internet_subnet"/],
  [{ zones: { [RZA]: { defender: 7 } } }, /no zone has "defender": 0/],
  [
    { zones: { [RZA]: { partners: { admin_network_subnet: [0] } } } },
    /disagrees with .*; state the pair once/,
  ],
  [{ zones: { [RZA]: { partners: { internet_subnet: [3] } } } }, /use only phases 0 to 2/],
])("%j is refused in one line", (patch, message) => {
  const check = () => checkScenario(readScenario({ extends: "cage4", ...patch }));
  expect(check).toThrow(message);
  expect(check).toThrow(/^scenario: [^\n]+$/);
});
