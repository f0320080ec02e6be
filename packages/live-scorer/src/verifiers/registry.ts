import { existsSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Verifier } from "@redoubt/sim-core";
import { fieldError, messageOf } from "@redoubt/sim-core";

/** By name. A client library is loaded only if a target needs it, and before any deadline runs. */
export type Verifiers = ReadonlyMap<string, () => Promise<Verifier>>;

const BUILT_IN: Record<string, () => Promise<Verifier>> = {
  http: async () => (await import("./http.ts")).http,
  https: async () => (await import("./http.ts")).https,
  ssh: async () => (await import("./ssh.ts")).ssh,
  smtp: async () => (await import("./smtp.ts")).smtp,
  imap: async () => (await import("./imap.ts")).imap,
  tcp: async () => (await import("./tcp.ts")).tcp,
  ftp: async () => (await import("./ftp.ts")).ftp,
  dns: async () => (await import("./dns.ts")).dns,
};

const isVerifier = (value?: Partial<Verifier>): value is Verifier =>
  typeof value?.name === "string" &&
  typeof value.parse === "function" &&
  typeof value.check === "function";

/** The built-in verifiers, and the default export of each plug-in. */
export async function loadVerifiers(
  gamePath: string,
  plugins: readonly string[],
): Promise<Verifiers> {
  const verifiers = new Map(Object.entries(BUILT_IN));
  for (const [index, path] of plugins.entries()) {
    const fault = (problem: string) =>
      fieldError(gamePath, `plugins.${index}`, `${path} ${problem}`);
    if (!existsSync(path)) throw fault("does not exist; give its path from the game file's folder");
    // With its time, so that a reload finds an edit.
    const url = `${pathToFileURL(path)}?${statSync(path).mtimeMs}`;
    const { default: verifier } = await import(url).catch((error) => {
      throw fault(`cannot be loaded as JavaScript: ${messageOf(error)}`);
    });
    if (!isVerifier(verifier))
      throw fault("is no verifier; export { name, parse, check } as its default");
    if (verifiers.has(verifier.name))
      throw fault(`is a second verifier called ${JSON.stringify(verifier.name)}; rename it`);
    verifiers.set(verifier.name, async () => verifier);
  }
  return verifiers;
}
