import { fieldError } from "@redoubt/sim-core";
import { alternativesOf, type NetworkData } from "./schema.ts";
import { Vocabulary } from "./vocabulary.ts";

export const ANONYMOUS = "NoAuth";
export const DEFAULT_PORTS = ["RDP", "SSH", "HTTPS", "HTTP"];
/** Any firewall can name these, and random events open them. */
export const COMMON_PORTS = ["RDP", "SSH", "SMB", "HTTP", "HTTPS", "WMI", "SQL"];

const LIMITS = {
  properties: 500,
  ports: 500,
  local: 500,
  remote: 500,
  users: 100,
  detectionPoints: 200,
};

/** The level of a property such as `privilege_2`, and otherwise 0. */
export const levelOf = (property: string) => Number(/^privilege_([1-3])$/.exec(property)?.[1] ?? 0);

export type Vocabularies = ReturnType<typeof vocabulariesOf>;

/** Every kind of name in a network. */
export function vocabulariesOf(data: NetworkData, source: string) {
  const nodes = Object.values(data.nodes ?? {});
  const vulnerabilities = [data.library, ...nodes.map((node) => node.vulnerabilities)].flatMap(
    (byName) => Object.entries(byName ?? {}),
  );
  const named = (type: string) =>
    vulnerabilities.flatMap(([name, each]) => (each.type === type ? name : []));
  const outcomes = vulnerabilities.flatMap(([, each]) =>
    alternativesOf(each).map((a) => a.outcome),
  );
  const credentials = outcomes.flatMap((outcome) => outcome.credentials ?? []);
  const profiles = outcomes.flatMap((outcome) => outcome.profiles ?? []);
  const services = nodes.flatMap((node) => Object.entries(node.services ?? {}));
  const sorted = (what: string, names: string[]) => Vocabulary.of(what, undefined, names);

  const ports = Vocabulary.of("port", data.ports, [
    ...services.map(([port]) => port),
    ...credentials.map(([, port]) => port),
  ]);
  const vocabularies = {
    nodes: sorted("node", Object.keys(data.nodes ?? {})),
    properties: Vocabulary.of("property", data.properties, [
      ...nodes.flatMap((node) => node.properties ?? []).filter((name) => levelOf(name) === 0),
      ...(data.globalProperties ?? []),
    ]),
    ports,
    firewallPorts: new Vocabulary("port", [
      ...ports.names,
      ...COMMON_PORTS,
      ...(data.firewallPorts ?? []),
    ]),
    local: Vocabulary.of("local vulnerability", data.localVulnerabilities, named("local")),
    remote: Vocabulary.of("remote vulnerability", data.remoteVulnerabilities, named("remote")),
    secrets: sorted("secret", [
      ...credentials.map(([, , secret]) => secret),
      ...services.flatMap(([, each]) => (Array.isArray(each) ? each : (each.secrets ?? []))),
    ]),
    users: new Vocabulary("user", [ANONYMOUS, ...profiles.map(({ username }) => username).sort()]),
    ids: sorted(
      "id",
      profiles.flatMap(({ id }) => id ?? []),
    ),
    roles: sorted(
      "role",
      profiles.flatMap(({ roles }) => roles ?? []),
    ),
    detectionPoints: sorted(
      "detection point",
      outcomes.flatMap((each) => each.detectionPoint ?? []),
    ),
  };
  for (const [kind, most] of Object.entries(LIMITS)) {
    if (vocabularies[kind as keyof typeof LIMITS].names.length > most)
      throw fieldError(source, "", `is over the limit of ${most} names of the kind "${kind}"`);
  }
  const twin = vocabularies.local.names.find((name) => vocabularies.remote.has(name));
  if (twin !== undefined)
    throw fieldError(
      source,
      "",
      `the vulnerability "${twin}" is both local and remote; rename one`,
    );
  return vocabularies;
}
