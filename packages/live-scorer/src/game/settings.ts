// What the settings of all services have in common.

import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { findFault, MAX_JSON_BYTES, messageOf, wholeNumber } from "@redoubt/sim-core";
import type { Static, TSchema } from "typebox";
import * as Type from "typebox";

export const SECRET = { isSecret: true };

export const portNumber = wholeNumber(1, 65_535);
export const MAX_TIMEOUT_MS = 600_000;
export const timeoutMs = wholeNumber(1, MAX_TIMEOUT_MS);

/** Text that goes into a protocol's command. */
export const line = Type.String({
  pattern: "^[^\\r\\n\\0]{1,1000}$",
  description: "give one line of 1 to 1,000 characters",
});

/** The daemon reads `timeout_ms` and `owner_regex` itself, and gives a verifier the rest. */
export const COMMON_SETTINGS = {
  port: Type.Optional(portNumber),
  timeout_ms: Type.Optional(timeoutMs),
  owner_regex: Type.Optional(Type.String({ maxLength: 1000 })),
};

/** A fault in one of a service's settings. The loader adds the file and the service. */
export class SettingError extends Error {
  constructor(
    readonly field: string,
    problem: string,
  ) {
    super(problem);
  }
}

export function checkSettings<Schema extends TSchema>(
  schema: Schema,
  settings: unknown,
): Static<Schema> {
  const fault = findFault(schema, settings, SECRET);
  if (fault) throw new SettingError(fault.field, fault.problem);
  return settings as Static<Schema>;
}

/** Refuses a setting that means nothing without another. */
export function checkNeeds<Settings>(
  settings: Settings,
  field: keyof Settings & string,
  ...others: (keyof Settings & string)[]
): void {
  if (settings[field] !== undefined && others.every((other) => settings[other] === undefined))
    throw new SettingError(field, `needs "${others.join('" or "')}" too; add it`);
}

/** The path is not quoted, since people paste a key where its file's name belongs. */
export function readSettingFile(field: string, folder: string, name: string): string {
  try {
    const path = resolve(folder, name);
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_JSON_BYTES) throw new Error("not a small file");
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    const cause = (error as { code?: string }).code ?? messageOf(error);
    throw new SettingError(field, `cannot be read (${cause}); give a file's path from ${folder}`);
  }
}
