import { dirname } from "node:path";
import type { Verifier } from "@redoubt/sim-core";
import {
  checkSchema,
  fieldError,
  inField,
  messageOf,
  readJsonFile,
  strictObject,
  unknownName,
  wholeNumber,
} from "@redoubt/sim-core";
import type { Static } from "typebox";
import * as Type from "typebox";
import { type ClaimReader, claimPattern, foldCase, readOwnerTag } from "../checks/claims.ts";
import { redact, secretsIn } from "../checks/excerpt.ts";
import type { Verifiers } from "../verifiers/registry.ts";
import { parseHost } from "./notation.ts";
import { COMMON_SETTINGS, checkSettings, SECRET, SettingError } from "./settings.ts";
import { filledIn, type Team } from "./teams.ts";

export const MAX_SERVICES = 20_000;
const MAX_VALUE = 1_000_000;

export interface Service {
  id: string;
  value: number;
  optional: boolean;
  timeoutMs: number;
  readClaim: ClaimReader;
  verifier: Verifier;
  settings: { host: string };
}

export interface Target {
  path: string;
  /** Unique in the game. */
  name: string;
  /** As its file has it, which may be the same for each team. */
  title: string;
  /** The team that it belongs to, or null if its services can be claimed. */
  team: string | null;
  host: string;
  services: Service[];
  /** To be kept out of whatever is stored or printed. */
  secrets: string[];
}

export interface TargetDefaults {
  verifiers: Verifiers;
  teams: readonly Team[];
  timeoutMs: number;
}

const entrySchema = strictObject({
  service: Type.String(),
  value: wholeNumber(0, MAX_VALUE),
  optional: Type.Optional(Type.Boolean()),
  id: Type.Optional(
    Type.String({
      pattern: "^\\S(.{0,62}\\S)?$",
      description: "give 1 to 64 characters, with no space at either end",
    }),
  ),
});

/** Its other keys are the services' ids. */
const targetSchema = Type.Object({
  name: Type.String({ maxLength: 100, pattern: "\\S", description: "give the target a name" }),
  host: Type.String(),
  services: Type.Array(entrySchema, { minItems: 1, maxItems: MAX_SERVICES }),
});
const OWN_KEYS = Object.keys(targetSchema.properties);
const belongingSchema = strictObject({
  team: Type.Optional(Type.String()),
  each_team: Type.Optional(Type.Boolean()),
});
const BELONGING_KEYS = Object.keys(belongingSchema.properties);
const CLAIM_KEYS = ["owner_regex", "owner_file", "owner_name"];
const commonSchema = Type.Object(COMMON_SETTINGS);

type TargetFile = Static<typeof targetSchema>;

/** A file's target, or its copy for each team. */
export async function* readTargetFile(
  path: string,
  defaults: TargetDefaults,
): AsyncGenerator<Target> {
  const checked = (data: unknown) => checkSchema(targetSchema, data, path, SECRET);
  const file = checked(readJsonFile(path, SECRET));
  // A service may have one of these keys as its id.
  const given = Object.entries(file).filter(
    ([key]) =>
      BELONGING_KEYS.includes(key) &&
      !file.services.some(({ service, id = service }) => id === key),
  );
  const { team, each_team } = checkSchema(belongingSchema, Object.fromEntries(given), path, SECRET);
  if (team === undefined && !each_team) return yield await readTarget(path, file, defaults, null);
  if (team !== undefined && each_team)
    throw fieldError(path, "team", 'cannot go with "each_team"; keep one');

  const teams = defaults.teams.filter(
    ({ name }) => team === undefined || foldCase(name) === foldCase(team.trim()),
  );
  if (team !== undefined && teams.length === 0) {
    const names = defaults.teams.map(({ name }) => name);
    throw fieldError(path, "team", unknownName("team", team, names));
  }
  for (const owner of teams) {
    const own = checked(inField(path, "", () => filledIn(file, owner)));
    const target = await readTarget(path, own, defaults, owner.name);
    const isShared = each_team && own.name === file.name;
    yield isShared ? { ...target, name: `${target.name} (${owner.name})` } : target;
  }
}

async function readTarget(
  path: string,
  file: TargetFile,
  { verifiers, timeoutMs: defaultTimeoutMs }: TargetDefaults,
  team: string | null,
): Promise<Target> {
  const host = inField(path, "host", () => parseHost(file.host));
  const secrets = [...new Set(secretsIn(file))];
  const byKey = new Map<string, unknown>(Object.entries(file));

  const keys = new Set(OWN_KEYS);
  for (const [index, { service, id = service }] of file.services.entries()) {
    const field = `services.${index}`;
    if (!verifiers.has(service))
      throw fieldError(
        path,
        `${field}.service`,
        unknownName("verifier", service, verifiers.keys()),
      );
    if (keys.has(id))
      throw fieldError(
        path,
        `${field}.id`,
        `${JSON.stringify(id)} is in use already; give this service another "id"`,
      );
    keys.add(id);
  }
  for (const key of BELONGING_KEYS) keys.add(key);
  const stray = [...byKey.keys()].find((key) => !keys.has(key));
  if (stray !== undefined) throw fieldError(path, "", unknownName("key", stray, keys));

  async function readService(entry: Static<typeof entrySchema>): Promise<Service> {
    const { service, id = service, value, optional = false } = entry;
    const verifier = await (verifiers.get(service) as () => Promise<Verifier>)();
    try {
      const given = checkSettings(commonSchema, byKey.has(id) ? byKey.get(id) : {});
      const claimKey = CLAIM_KEYS.find((key) => team !== null && key in given);
      if (claimKey)
        throw new SettingError(claimKey, "a team's target cannot be claimed; remove it");
      const { timeout_ms, owner_regex, ...own } = given;
      return {
        ...{ id, value, optional, verifier },
        timeoutMs: timeout_ms ?? defaultTimeoutMs,
        readClaim: await claimReader(owner_regex),
        settings: { ...((await verifier.parse(own, dirname(path))) as object), host },
      };
    } catch (error) {
      if (error instanceof SettingError)
        throw fieldError(path, error.field === "" ? id : `${id}.${error.field}`, error.message);
      throw fieldError(path, id, redact(messageOf(error), secrets));
    }
  }

  const services = [];
  for (const entry of file.services) services.push(await readService(entry));
  const name = file.name.trim().normalize();
  return { path, name, title: name, team, host, services, secrets };
}

async function claimReader(pattern?: string): Promise<ClaimReader> {
  if (pattern === undefined) return readOwnerTag;
  return claimPattern(pattern).catch((error) => {
    throw new SettingError("owner_regex", messageOf(error));
  });
}
