import * as fc from "fast-check";

const range = (least, most) =>
  fc
    .tuple(fc.integer({ min: least, max: most }), fc.nat(3))
    .map(([min, extra]) => ({ min, max: min + extra }));
const odds = fc.constantFrom(0, 0.01, 0.3, 1);
const durations = (names) =>
  fc.record(Object.fromEntries(names.map((name) => [name, fc.integer({ min: 1, max: 4 })])));

/** Short games of other sizes, rates and durations, sometimes with a zone added. */
export const anyScenario = fc
  .record({
    phaseTicks: fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 3, maxLength: 3 }),
    hosts: fc.record({ servers: range(0, 2), users: range(1, 3) }),
    green: fc.record({
      phishingOdds: odds,
      falseNetworkAlertOdds: odds,
      falseProcessAlertOdds: odds,
    }),
    blue: fc.record({
      durations: durations(["analyse", "restore", "block", "sleep"]),
      restoreCost: fc.constantFrom(0, 0.5, 1),
    }),
    red: fc.record({
      durations: durations(["discover", "exploit", "escalate"]),
      startInside: fc.subarray([0, 2, 5]),
    }),
    zones: fc.constantFrom(
      {},
      {
        lab: {
          defender: 0,
          attacker: 6,
          knows: ["office_network_subnet"],
          partners: { office_network_subnet: [0, 2] },
          penalties: { work: [0.25, 0, 2], access: [1, 1, 1], impact: [7, 7, 7] },
        },
      },
    ),
  })
  .map((patch) => ({ extends: "cage4", ...patch }));

export const anyRed = fc.constantFrom("finite-state", "discovery", "random", "sleep");
export const anyWrappers = fc.shuffledSubarray([
  "file-info",
  "padding",
  "aligned-padding",
  "alert-detail",
]);
