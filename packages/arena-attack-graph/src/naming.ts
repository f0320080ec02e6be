// Actions by name, as scripts and people give them, and as stories tell them.

import { checkSchema, InputError, oneOf } from "@redoubt/sim-core";
import type { Static } from "typebox";
import * as Type from "typebox";
import { type Action, Kind } from "./attacker.ts";
import type { Engine } from "./rules/engine.ts";
import type { Findings } from "./rules/knowledge.ts";
import { ANONYMOUS } from "./scenario/vocabularies.ts";
import { Vocabulary } from "./scenario/vocabulary.ts";

const KINDS = ["local", "remote", "connect"] as const;
const name = Type.Optional(Type.String());

/** Other keys are ignored, so that a recorded sequence plays as it is. */
const namedSchema = Type.Object({
  kind: oneOf(KINDS),
  ...{ node: name, source: name, target: name, vulnerability: name, port: name, credential: name },
  profile: Type.Optional(Type.Unsafe<string | null>({ type: ["string", "null"] })),
  local_ip: Type.Optional(Type.Boolean()),
});

export type NamedAction = Static<typeof namedSchema>;
type NameKey = Exclude<keyof NamedAction, "kind" | "local_ip">;

/** What follows each kind when it is typed. */
const WORDS: Record<NamedAction["kind"], NameKey[]> = {
  local: ["node", "vulnerability"],
  remote: ["source", "target", "vulnerability", "profile"],
  connect: ["source", "target", "port", "credential"],
};
const FROM_LOCAL_ADDRESS = "ip.local";
/** Beyond every list. */
const NOWHERE = 2 ** 30;

export const quoted = (name: string) => (/^[^\s"']+$/.test(name) ? name : `"${name}"`);

export const usageOf = (isWeb: boolean) => [
  "local NODE VULNERABILITY",
  isWeb
    ? `remote SOURCE TARGET VULNERABILITY [PROFILE [${FROM_LOCAL_ADDRESS}]]`
    : "remote SOURCE TARGET VULNERABILITY",
  ...(isWeb ? [] : ["connect SOURCE TARGET PORT SECRET"]),
];

export function parseWords([first, ...words]: readonly string[]): NamedAction {
  const kind = KINDS[new Vocabulary("command", KINDS).indexOf(first.toLowerCase())];
  const isLocalAddress = kind === "remote" && words.at(-1) === FROM_LOCAL_ADDRESS;
  const names = isLocalAddress ? words.slice(0, -1) : words;
  if (names.length > WORDS[kind].length)
    throw new InputError(`"${kind}" takes ${WORDS[kind].join(", ")}, and no more`);
  const given = Object.fromEntries(names.map((word, index) => [WORDS[kind][index], word]));
  return { kind, ...given, local_ip: isLocalAddress };
}

function spell(action: NamedAction): string {
  const names = WORDS[action.kind].flatMap((key) => action[key] ?? []).map(quoted);
  return [action.kind, ...names, ...(action.local_ip ? [FROM_LOCAL_ADDRESS] : [])].join(" ");
}

/** Reads actions by name. A name that the scenario lacks is an error; one not yet found makes an invalid action. */
export function createResolver(
  engine: Engine,
): (given: unknown) => { action: Action; title: string } {
  const { network, knowledge } = engine;
  const { names } = network;
  const nodeNames = network.nodes.map(({ name }) => name);
  const locals = new Vocabulary("local vulnerability", names.local);
  const remotes = new Vocabulary("remote vulnerability", names.remote);
  const ports = new Vocabulary("port", names.ports.slice(0, network.connectPorts));
  const found = (place: number) => (place < 0 ? NOWHERE : place);

  /** The error lists only what has been found, so that it gives nothing away. */
  function lookUp(what: string, all: readonly string[], known: Findings, name: string): number {
    const index = all.indexOf(name);
    return index >= 0
      ? index
      : new Vocabulary(
          what,
          known.toArray().map((each) => all[each]),
        ).indexOf(name);
  }

  function resolve(named: NamedAction): Action {
    const need = (key: NameKey) => {
      const value = named[key];
      if (typeof value !== "string") throw new InputError(`"${named.kind}" needs its "${key}"`);
      return value;
    };
    const nodeOf = (key: NameKey) => lookUp("node", nodeNames, knowledge.nodes, need(key));
    const placeOf = (key: NameKey) => found(knowledge.nodes.placeOf(nodeOf(key)));
    if (named.kind === "local")
      return [Kind.Local, placeOf("node"), 0, locals.indexOf(need("vulnerability")), 0];

    const [source, target] = [placeOf("source"), placeOf("target")];
    if (named.kind === "connect") {
      const port = ports.indexOf(need("port"));
      const secret = lookUp("secret", names.secrets, knowledge.secrets, need("credential"));
      const holder = knowledge.credentials
        .toArray()
        .findIndex((each) => network.credentials[each].secret === secret);
      return [Kind.Connect, source, target, port, found(holder)];
    }
    const position = network.nodes[nodeOf("target")].remoteSlots.indexOf(
      remotes.indexOf(need("vulnerability")),
    );
    const user = lookUp("profile", names.users, knowledge.users, named.profile ?? ANONYMOUS);
    const profile =
      found(knowledge.users.placeOf(user)) + (named.local_ip ? names.users.length : 0);
    return [Kind.Remote, source, target, found(position), profile];
  }

  return (given) => {
    const named = checkSchema(namedSchema, given, "the action");
    return { action: resolve(named), title: spell(named) };
  };
}

/** A part that stands for nothing yet is told as "?". */
export function describeAction(
  { network, knowledge }: Engine,
  [kind, source, target, option, identity]: Action,
): string {
  const { names, nodes, credentials } = network;
  const [from, to] = [source, target].map((place) => nodes[knowledge.nodes.at(place)]);
  const ends = { source: from?.name ?? "?", target: to?.name ?? "?" };
  if (kind === Kind.Local)
    return spell({ kind: "local", node: ends.source, vulnerability: names.local[option] ?? "?" });
  if (kind === Kind.Connect) {
    const credential =
      names.secrets[credentials[knowledge.credentials.at(identity)]?.secret] ?? "?";
    return spell({
      kind: "connect",
      ...ends,
      port: option < network.connectPorts ? names.ports[option] : "?",
      credential,
    });
  }
  const local_ip = identity >= names.users.length;
  const profile =
    names.users[knowledge.users.at(identity - (local_ip ? names.users.length : 0))] ?? "?";
  const vulnerability = names.remote[to?.remoteSlots[option]] ?? "?";
  return spell({
    kind: "remote",
    ...ends,
    vulnerability,
    ...(network.isWeb && { profile, local_ip }),
  });
}

export function describeCredential(
  { network: { nodes, names, credentials } }: Engine,
  index: number,
): string {
  const { node, port, secret } = credentials[index];
  return `${quoted(names.secrets[secret])} for ${names.ports[port]} on ${nodes[node].name}`;
}

export function describeProfile({ network: { names }, knowledge }: Engine, user: number): string {
  const { id, roles } = knowledge.profiles[user];
  const fields = [
    ...(id < 0 ? [] : [`id ${names.ids[id]}`]),
    ...roles.map((role) => names.roles[role]),
  ];
  return quoted(names.users[user]) + (fields.length > 0 ? ` (${fields.join(", ")})` : "");
}
