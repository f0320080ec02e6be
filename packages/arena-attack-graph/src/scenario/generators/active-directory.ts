import type { GeneratorData, NetworkData, NodeData } from "../schema.ts";
import { allowingOnly, local, networkStream, range } from "./parts.ts";

const PORTS = ["SMB", "AD", "SHELL"];
const CONTROLLER = "domain_controller_1";
const SHARE = "share_0";
const ADMIN_ODDS = 0.8;

/** Workstations, a file share and a domain controller, whose login any administrator holds. */
export function activeDirectory(given: GeneratorData["activeDirectory"]): NetworkData {
  const random = networkStream(given.seed);
  const { workstations = random.between(5, 9), users = random.between(20, 99) } = given;
  const everyone = range(users);
  const secretOf = (user: number) => `user_${user}`;
  const shareLogin = (user: number) => [SHARE, "SMB", secretOf(user)];
  const shellLogin = (station: number, user: number) => [
    `workstation_${station}`,
    "SHELL",
    secretOf(user),
  ];

  const machine = (node: NodeData): NodeData => ({
    ...node,
    firewall: allowingOnly(PORTS),
    vulnerabilities: {
      FindDomainControllers: local({ nodes: [CONTROLLER] }),
      EnumerateFileShares: local({ nodes: [SHARE] }),
      ProbeAdmin: local(
        node.properties?.includes("admin") ? { probe: ["admin"] } : { probeFailure: true },
      ),
      ScanForCreds: {
        ...local({ credentials: [[CONTROLLER, "AD", "dc_1"]] }),
        precondition: "admin",
      },
      ...node.vulnerabilities,
    },
  });

  const cracked = range(random.between(3, workstations - 1)).map(() => random.below(users));
  const spoofed = [
    ...cracked.map(shareLogin),
    ...cracked.map((user) => shellLogin(user % workstations, user)),
  ];
  const dumped = [
    ...everyone.map(shareLogin),
    ...range(workstations).flatMap((station) => everyone.map((user) => shellLogin(station, user))),
  ];
  const nodes: Record<string, NodeData> = {
    workstation_0: machine({
      start: true,
      properties: ["breach_node"],
      vulnerabilities: { AuthorizationSpoofAndCrack: local({ credentials: spoofed }) },
    }),
    [SHARE]: machine({ value: 5, services: { SMB: everyone.map(secretOf) } }),
    [CONTROLLER]: machine({
      value: 1000,
      properties: ["domain_controller"],
      services: { AD: ["dc_1"] },
      vulnerabilities: {
        DumpNTDS: { ...local({ credentials: dumped }), precondition: "domain_controller" },
      },
    }),
  };
  for (let station = 1; station < workstations; station++) {
    nodes[`workstation_${station}`] = machine({
      value: 1,
      properties: random.chance(ADMIN_ODDS) ? ["admin"] : [],
      services: { SHELL: everyone.filter((user) => user % workstations === station).map(secretOf) },
    });
  }
  return {
    nodes,
    properties: ["breach_node", "domain_controller", "admin"],
    ports: PORTS,
    localVulnerabilities: [
      ...["FindDomainControllers", "EnumerateFileShares", "AuthorizationSpoofAndCrack"],
      ...["ScanForCreds", "DumpNTDS", "ProbeAdmin"],
    ],
    remoteVulnerabilities: ["PasswordSpray"],
  };
}
