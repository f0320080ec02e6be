import { printable } from "@redoubt/sim-core";

const MAX_EXCERPT_LENGTH = 256;
const SECRET_KEY = /pass|secret|token|authorization|cookie/i;

const base64 = (text: string) => Buffer.from(text).toString("base64");

/** The passwords anywhere in some settings, in each form in which a service could repeat them. */
export function secretsIn(settings: unknown): string[] {
  if (typeof settings !== "object" || settings === null) return [];
  const { username } = settings as { username?: unknown };
  return Object.entries(settings).flatMap(([key, value]) => {
    const isScalar = typeof value === "string" || typeof value === "number";
    if (!isScalar || value === "" || !SECRET_KEY.test(key)) return secretsIn(value);
    const secret = String(value);
    const quoted = JSON.stringify(secret).slice(1, -1);
    return [base64(`\0${username}\0${secret}`), base64(secret), quoted, secret];
  });
}

export function redact(text: string, secrets: readonly string[]): string {
  return secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "•••"), text);
}

/** The start of a reply, safe to store and to print. */
export function excerpt(reply: string, secrets: readonly string[]): string {
  const start = printable(redact(reply, secrets).trim().slice(0, MAX_EXCERPT_LENGTH));
  // Through bytes, since a slice would keep the whole reply in memory.
  return Buffer.from(start.slice(0, MAX_EXCERPT_LENGTH)).toString();
}
