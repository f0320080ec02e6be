import {
  keyedBy,
  odds,
  oneOf,
  partial,
  seedSchema,
  strictObject,
  wholeNumber,
} from "@redoubt/sim-core";
import type { Static, TProperties, TSchema } from "typebox";
import * as Type from "typebox";
import { PRICE_NAMES } from "../rules/prices.ts";

const MAX_NODES = 5000;
const MAX_NAMES = 500;

const someOf = <Properties extends TProperties>(properties: Properties) =>
  partial(strictObject(properties));
const name = () => Type.String({ maxLength: 200 });
const list = <Item extends TSchema>(item: Item, maxItems: number) => Type.Array(item, { maxItems });
const names = (maxItems = MAX_NAMES) => Type.Array(name(), { maxItems, uniqueItems: true });
const byName = <Item extends TSchema>(item: Item, maxProperties = MAX_NAMES) =>
  Type.Record(Type.String({ pattern: "^.{0,200}$" }), item, {
    additionalProperties: false,
    maxProperties,
    description: "use up to 200 characters, on one line",
  });
const points = () => Type.Number({ minimum: -1e6, maximum: 1e6 });
const amount = () => Type.Number({ minimum: 0, maximum: 1e6 });
const description = Type.String();

const outcome = someOf({
  nodes: list(name(), MAX_NODES),
  credentials: list(Type.Array(name(), { minItems: 3, maxItems: 3 }), 100_000),
  probe: names(),
  lateral: Type.Boolean(),
  escalate: wholeNumber(1, 3),
  customerData: Type.Boolean(),
  bonus: points(),
  flag: Type.Boolean(),
  probeFailure: Type.Boolean(),
  trap: Type.Boolean(),
  detectionPoint: name(),
  failure: Type.Boolean(),
  penalty: amount(),
  profiles: list(
    strictObject({ username: name(), id: Type.Optional(name()), roles: Type.Optional(names()) }),
    100,
  ),
  localAddress: Type.Boolean(),
});

const precondition = Type.String({ maxLength: 1000 });
const alternative = strictObject({
  description: Type.Optional(description),
  precondition: Type.Optional(precondition),
  outcome,
});

const vulnerability = strictObject({
  type: oneOf(["local", "remote"]),
  ...someOf({
    description,
    cost: amount(),
    precondition,
    outcome,
    alternatives: Type.Array(alternative, { minItems: 1, maxItems: 50 }),
  }).properties,
});

const secrets = list(name(), 10_000);
const serviceDetails = someOf({ secrets, running: Type.Boolean(), weight: amount() });
/** Its secrets alone, or an object. Unlike `anyOf`, this reports the mistake that was made. */
const service = Type.Unsafe<string[] | Static<typeof serviceDetails>>({
  ...secrets,
  ...serviceDetails,
  type: ["array", "object"],
});
const rules = someOf({ block: names(), allow: names() });

const node = someOf({
  description,
  start: Type.Boolean(),
  privilege: wholeNumber(1, 3),
  value: amount(),
  properties: names(),
  services: byName(service),
  firewall: someOf({ inbound: rules, outbound: rules }),
  vulnerabilities: byName(vulnerability),
  reimageable: Type.Boolean(),
  weight: Type.Number({ exclusiveMinimum: 0, maximum: 1e6 }),
});

const network = someOf({
  nodes: byName(node, MAX_NODES),
  library: byName(vulnerability),
  properties: names(),
  ports: names(),
  firewallPorts: names(),
  localVulnerabilities: names(),
  remoteVulnerabilities: names(),
  globalProperties: names(),
  initialProperties: names(),
  vulnerabilitySlots: wholeNumber(0, MAX_NAMES),
});

const seed = Type.Optional(seedSchema());
const generator = someOf({
  chain: strictObject({ size: wholeNumber(2, MAX_NODES - 2) }),
  randomTraffic: strictObject({
    seed,
    clients: Type.Optional(wholeNumber(1, 500)),
    servers: Type.Optional(wholeNumber(1, 100)),
  }),
  activeDirectory: strictObject({
    seed,
    workstations: Type.Optional(wholeNumber(4, 100)),
    users: Type.Optional(wholeNumber(1, 500)),
  }),
});

const order = strictObject({
  step: wholeNumber(1, 1e6),
  action: oneOf(["reimage", "block", "allow", "stop", "start"]),
  node: name(),
  port: Type.Optional(name()),
  direction: Type.Optional(oneOf(["inbound", "outbound"])),
});

const defender = strictObject({
  kind: oneOf(["none", "scan-and-reimage", "random-events", "script"]),
  ...someOf({
    sla: odds(),
    probability: odds(),
    capacity: wholeNumber(1, MAX_NODES),
    frequency: wholeNumber(1, 1e6),
    script: list(order, 100_000),
  }).properties,
});

const defence = someOf({
  entries: Type.Array(name(), { minItems: 1, maxItems: MAX_NODES, uniqueItems: true }),
  sla: odds(),
  downtimeCost: amount(),
  compromiseCost: amount(),
  exploitAlertOdds: odds(),
  loginAlertOdds: odds(),
  falseAlertOdds: odds(),
  scanOdds: odds(),
});

export const scenarioSchema = someOf({
  variant: oneOf(["base", "web"]),
  ...network.properties,
  generator,
  honeytokens: Type.Record(
    Type.String({ pattern: "^[\\w-]{1,64}$" }),
    someOf({ description, nodes: names(), properties: names(), detectionPoints: names() }),
    { additionalProperties: false, maxProperties: 64, description: "use letters, digits, _ and -" },
  ),
  switches: names(),
  goal: someOf({
    reward: Type.Number(),
    own: Type.Array(name(), { minItems: 1, maxItems: MAX_NODES, uniqueItems: true }),
    ownAtLeast: wholeNumber(0, 1e6),
    ownFraction: odds(),
    availabilityBelow: Type.Number({ minimum: 0, maximum: 2 }),
    flag: Type.Boolean(),
  }),
  defender,
  defence,
  maxSteps: wholeNumber(1, 1e6),
  rewards: partial(keyedBy(PRICE_NAMES, points())),
});

export type Scenario = Static<typeof scenarioSchema>;
export type NetworkData = Static<typeof network>;
export type NodeData = Static<typeof node>;
export type VulnerabilityData = Static<typeof vulnerability>;
export type OutcomeData = Static<typeof outcome>;
export type GeneratorData = Required<Static<typeof generator>>;
export type DefenderData = Static<typeof defender>;

/** A vulnerability with one outcome has one alternative. */
export const alternativesOf = ({ alternatives, precondition, outcome = {} }: VulnerabilityData) =>
  alternatives ?? [{ precondition, outcome }];
