import { InputError, type Random } from "@redoubt/sim-core";
import { randomBeta } from "d3-random";
import type { GeneratorData, NetworkData, NodeData, VulnerabilityData } from "../schema.ts";
import { allowingOnly, local, networkStream, range, remote } from "./parts.ts";

/** How much each protocol multiplies the odds of traffic. */
const PROTOCOLS = { SMB: 3, HTTP: 1, RDP: 4 };
/** The Beta distribution of those odds, from a client and from a server, to a client and to a server. */
const SHAPES = [
  [
    [1, 1000],
    [1, 10],
  ],
  [
    [0.2, 10],
    [0.5, 100],
  ],
];
const STALE_ODDS = 0.01;
const REUSE_ODDS = 0.9;

type Protocol = keyof typeof PROTOCOLS;

/** For each machine, those that it sends this protocol's traffic to. */
function drawPeers(
  random: Random,
  protocol: Protocol,
  clients: number,
  servers: number,
): number[][] {
  const beta = randomBeta.source(() => random.next());
  const odds = SHAPES.map((row) =>
    row.map(([a, b]) => Math.min(0.999, Math.max(0.001, PROTOCOLS[protocol] * beta(a, b)()))),
  );
  const machines = range(clients + servers);
  return machines.map((from) =>
    machines.filter(
      (to) => to !== from && random.chance(odds[+(from >= clients)][+(to >= clients)]),
    ),
  );
}

/** Machines that remember the logins of those that they talk to. */
export function randomTraffic(given: GeneratorData["randomTraffic"]): NetworkData {
  const { clients = 50, servers = 15 } = given;
  const random = networkStream(given.seed);
  const traffic = (["SMB", "HTTP", "RDP"] as const).map((protocol) =>
    drawPeers(random, protocol, clients, servers),
  );
  const [smb, , rdp] = traffic;
  const talkers = new Set(
    traffic.flatMap((peers) => peers.flatMap((all, from) => all.flatMap((to) => [from, to]))),
  );
  if (talkers.size === 0) throw new InputError("no machine has any traffic; give another seed");

  const start = random.pick([...talkers]);
  const nameOf = (machine: number) => `${machine < clients ? "client" : "server"}_${machine}`;
  const services = range(clients + servers).map((): Record<string, string[]> => ({}));
  let secrets = 0;

  function loginOf(machine: number, port: Protocol): string[] {
    const isStale = random.chance(STALE_ODDS);
    if (!isStale) services[machine][port] ??= [];
    const valid = isStale ? [] : services[machine][port];
    const isReused = valid.length > 0 && random.chance(REUSE_ODDS);
    const secret = isReused ? random.pick(valid) : `unique_pwd${++secrets}`;
    if (!isReused) valid.push(secret);
    return [nameOf(machine), port, secret];
  }

  function vulnerabilitiesOf(machine: number): Record<string, VulnerabilityData> {
    const some = (peers: number[][], odds: number) =>
      peers[machine].filter(() => random.chance(odds));
    const [usesSmb, usesRdp] = [smb, rdp].map((peers) => peers[machine].length > 0);
    return {
      ...(usesRdp && {
        ScanWindowsCredentialManagerForRDP: local(
          { credentials: some(rdp, 0.8).map((peer) => loginOf(peer, "RDP")) },
          2,
        ),
      }),
      ...(usesSmb && {
        ScanWindowsExplorerRecentFiles: local({ nodes: some(smb, 0.8).map(nameOf) }),
        ScanWindowsCredentialManagerForSMB: local(
          { credentials: some(smb, 0.7).map((peer) => loginOf(peer, "SMB")) },
          2,
        ),
      }),
      ...(usesSmb && usesRdp && { Traceroute: remote({ nodes: some(smb, 0.5).map(nameOf) }, 5) }),
    };
  }

  const nodes = [...talkers].map((machine): [string, NodeData] => [
    nameOf(machine),
    {
      ...(machine === start
        ? { start: true, properties: ["breach_node"] }
        : { value: random.between(0, 100) }),
      firewall: allowingOnly(["RDP", "SMB"]),
      // Still filling up, as the later machines' logins are drawn.
      services: services[machine],
      vulnerabilities: vulnerabilitiesOf(machine),
    },
  ]);
  return {
    nodes: Object.fromEntries(nodes),
    properties: ["breach_node"],
    ports: Object.keys(PROTOCOLS),
    localVulnerabilities: [
      "ScanWindowsCredentialManagerForRDP",
      "ScanWindowsExplorerRecentFiles",
      "ScanWindowsCredentialManagerForSMB",
    ],
    remoteVulnerabilities: ["Traceroute"],
  };
}
