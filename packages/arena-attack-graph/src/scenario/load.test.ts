import { load, start } from "../testing/engines.ts";
import { reachOf } from "./reach.ts";

const onWebsite = (patch) => ({ extends: "tiny", nodes: { Website: patch } });
const withScan = (patch) => onWebsite({ vulnerabilities: { ScanPageSource: patch } });
const ordering = (order) => ({
  extends: "tiny",
  defender: { kind: "script", script: [{ step: 1, ...order }] },
});

test.each([
  [
    withScan({ outcome: { nodes: ["Websight"] } }),
    /nodes\.Website\.vulnerabilities\.ScanPageSource: unknown node "Websight"; use one of: Website,/,
  ],
  [withScan({ precondition: "Ubunto" }), /ScanPageSource: unknown property "Ubunto"/],
  [withScan({ precondition: "Ubuntu &" }), /ScanPageSource: "Ubuntu &" has the end/],
  [
    withScan({ outcome: { probe: ["CLIENT:Win10"] } }),
    /"ScanPageSource" reveals CLIENT:Win10, which the node lacks/,
  ],
  [withScan({ outcome: { leak: [] } }), /unknown key "leak"/],
  [withScan({ outcome: { failure: true } }), /"failure" needs "variant": "web"/],
  [withScan({ outcome: null }), /give either "outcome"/],
  [withScan({ alternatives: [{ outcome: {} }] }), /give either "outcome"/],
  [onWebsite({ firewall: { inbound: { allow: ["SHH"] } } }), /nodes\.Website: unknown port "SHH"/],
  [
    onWebsite({ services: { SSH: "secret" } }),
    /services\.SSH: must be a list in \[ \] or an object/,
  ],
  [
    onWebsite({ vulnerabilities: { SearchEdgeHistory: { type: "remote", outcome: {} } } }),
    /both local and remote/,
  ],
  [{ extends: "tiny", ports: ["SSH"] }, /unknown port "MySQL"|unknown port "HTTPS"/],
  [{ extends: "tiny", nodes: { client: { start: false } } }, /none has "start": true/],
  [{ extends: "chain-4", nodes: {} }, /give either "nodes", or a "generator"/],
  ["chain-5", /chain-5: generator: the size must be even/],
  ["chain-999999", /size: must be at most 4998/],
  ["web+HT5", /switches: unknown honeytoken "HT5"; use one of: HT1, HT2, HT3, HT4/],
  ["tiny+HT1", /unknown honeytoken "HT1"; there are none/],
  [
    { extends: "web", honeytokens: { HT1: { nodes: ["x"] } } },
    /honeytokens\.HT1\.nodes: unknown node "x"/,
  ],
  [
    { extends: "web", library: { V2toV1: { precondition: "username.Nobody" } }, switches: ["HT1"] },
    /unknown user "Nobody"/,
  ],
  [
    { extends: "web", library: { V2toV1: { precondition: "username.Nobody" } } },
    /unknown user "Nobody"/,
  ],
  [ordering({ action: "reimage", node: "x" }), /defender: script\.0: unknown node "x"/],
  [ordering({ action: "reimage", node: "client" }), /client is not "reimageable"/],
  [ordering({ action: "stop", node: "client", port: "SSH" }), /client has no service on SSH/],
  [
    { extends: "tiny", defender: { kind: "random-events", capacity: 2 } },
    /"capacity" is no setting of random-events/,
  ],
])("mistake %# is an error at load", (scenario, message) => {
  expect(() => start(scenario)).toThrow(message);
});

test.each([
  [
    { extends: "toy-ctf", goal: { ownFraction: 1 } },
    /at most 6 of the 10 nodes can be owned, and "ownFraction" is 1/,
  ],
  [
    { extends: "tiny", goal: { ownAtLeast: 3 } },
    /at most 2 of the 3 nodes can be owned, and "ownAtLeast" is 3/,
  ],
  [
    {
      extends: "web",
      nodes: {
        "GET_/v2/calendar": { vulnerabilities: { ValidWeekday: { precondition: "false" } } },
      },
    },
    /no flag can be taken/,
  ],
])("goal %# cannot be reached, which is a warning", (scenario, message) => {
  expect(load(scenario).warnings).toEqual([expect.stringMatching(message)]);
});

test("every shipped goal can be reached, under all 16 combinations of honeytokens too", () => {
  const combinations = ["HT1", "HT2", "HT3", "HT4"].reduce(
    (all, token) => all.flatMap((name) => [name, `${name}+${token}`]),
    ["web"],
  );
  for (const name of [
    "chain-4",
    "chain-10",
    "chain-1000",
    "toy-ctf",
    "tiny",
    "ad-tiny",
    ...combinations,
  ])
    expect(load(name).warnings).toEqual([]);
  for (const name of combinations) {
    const points = load(name).network.names.detectionPoints;
    expect(points.map((point) => point.split("_")[0])).toEqual([
      ...Array(5).fill("DP"),
      ...name.split("+").slice(1),
    ]);
  }
});

test("a drawn network depends on its seed alone, and attackers get beyond the start's own peers", () => {
  const seeds = [...Array(12).keys()];
  const reaches = seeds.map((seed) => reachOf(load(`random-traffic-${seed}`).network).owned.size);
  expect(seeds.map((seed) => reachOf(load(`random-traffic-${seed}`).network).owned.size)).toEqual(
    reaches,
  );
  expect(new Set(reaches).size).toBeGreaterThan(3);
  // The start can leak 15 servers' logins at most, and now and then a client's.
  expect(Math.max(...reaches)).toBeGreaterThan(30);
  for (const seed of seeds) {
    const { nodes, goal } = load(`active-directory-${seed}`).network;
    expect([7, 8, 9, 10, 11]).toContain(nodes.length);
    expect(goal.ownAtLeast).toBeGreaterThanOrEqual(2);
  }
});
