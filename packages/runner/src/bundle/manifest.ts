import {
  checkSchema,
  DEFAULT_ARENA,
  fieldError,
  isSameName,
  isShippedScenario,
  parseJson,
  strictObject,
} from "@redoubt/sim-core";
import * as Type from "typebox";
import { CHALLENGE_COMMAND, CHALLENGE_WRAPPER } from "./challenge.ts";

export const MANIFEST = "submission.json";

const label = (maxLength: number) =>
  Type.String({ pattern: "\\S", maxLength, description: "it cannot be blank" });
const tidy = (text = "") => text.trim().normalize();

const manifestSchema = strictObject({
  name: label(100),
  team: Type.Optional(label(100)),
  technique: Type.Optional(Type.String({ maxLength: 1000 })),
  arena: Type.Optional(label(100)),
  side: Type.Optional(label(100)),
  scenario: Type.Optional(label(100)),
  wrappers: Type.Optional(Type.Array(label(100), { maxItems: 20 })),
  entry: Type.Optional(label(1000)),
  policy: Type.Optional(label(1000)),
  challenge: Type.Optional(Type.Literal(true)),
  command: Type.Optional(
    Type.Array(
      Type.String({ pattern: "^[^\\u0000]*$", description: "leave out the NUL character" }),
      {
        minItems: 1,
        maxItems: 100,
      },
    ),
  ),
});

export type Manifest = {
  name: string;
  team: string;
  technique: string;
  arena: string;
  /** By default its arena's first. */
  side?: string;
  /** What it is played on by default. */
  scenario?: string;
  wrappers: string[];
} & ({ entry: string } | { policy: string } | { command: string[] });

export function parseManifest(bytes: Uint8Array, source: string): Manifest {
  const { entry, policy, command, challenge, side, scenario, ...given } = checkSchema(
    manifestSchema,
    parseJson(bytes, source),
    source,
  );
  // A path would let an upload choose a file for the server to read.
  if (scenario !== undefined && !isShippedScenario(scenario))
    throw fieldError(
      source,
      "scenario",
      "must be a shipped scenario's name; give others with --scenario",
    );
  const wrappers = given.wrappers ?? [];
  if (challenge && wrappers.length > 0)
    throw fieldError(source, "wrappers", "a challenge submission brings its own; leave them out");
  if (wrappers.some((name) => isSameName(name, CHALLENGE_WRAPPER)))
    throw fieldError(
      source,
      "wrappers",
      `${CHALLENGE_WRAPPER} is for challenge submissions only; use raw-events`,
    );
  const common = {
    name: tidy(given.name),
    team: tidy(given.team),
    technique: tidy(given.technique),
    arena: given.arena ?? DEFAULT_ARENA,
    ...(side !== undefined && { side }),
    ...(scenario !== undefined && { scenario }),
    wrappers: challenge ? [CHALLENGE_WRAPPER] : wrappers,
  };
  const kinds = [
    entry && { entry },
    policy && { policy },
    command && { command },
    challenge && { command: CHALLENGE_COMMAND },
  ];
  const [kind, ...others] = kinds.filter((kind) => typeof kind === "object");
  if (kind === undefined || others.length > 0) {
    throw fieldError(
      source,
      "",
      'give exactly one of "entry", "policy", "command" and "challenge"',
    );
  }
  return { ...common, ...kind };
}
