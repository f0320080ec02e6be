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
import { type ClaimReader, claimPattern, readOwnerTag } from "../checks/claims.ts";
import { redact, secretsIn } from "../checks/excerpt.ts";
import type { Verifiers } from "../verifiers/registry.ts";
import { parseHost } from "./notation.ts";
import { COMMON_SETTINGS, checkSettings, SECRET, SettingError } from "./settings.ts";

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
  name: string;
  host: string;
  services: Service[];
  /** To be kept out of whatever is stored or printed. */
  secrets: string[];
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
const commonSchema = Type.Object(COMMON_SETTINGS);

export async function readTarget(
  path: string,
  verifiers: Verifiers,
  defaultTimeoutMs: number,
): Promise<Target> {
  const file = checkSchema(targetSchema, readJsonFile(path, SECRET), path, SECRET);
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
  const stray = [...byKey.keys()].find((key) => !keys.has(key));
  if (stray !== undefined) throw fieldError(path, "", unknownName("key", stray, keys));

  async function readService(entry: Static<typeof entrySchema>): Promise<Service> {
    const { service, id = service, value, optional = false } = entry;
    const verifier = await (verifiers.get(service) as () => Promise<Verifier>)();
    try {
      const { timeout_ms, owner_regex, ...own } = checkSettings(
        commonSchema,
        byKey.has(id) ? byKey.get(id) : {},
      );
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
  return { path, name: file.name.trim().normalize(), host, services, secrets };
}

async function claimReader(pattern?: string): Promise<ClaimReader> {
  if (pattern === undefined) return readOwnerTag;
  return claimPattern(pattern).catch((error) => {
    throw new SettingError("owner_regex", messageOf(error));
  });
}
