import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

// By a computed name, since its typings replace those of `console` for the whole program.
const ASC = "assemblyscript/asc";

/** Sources are spelt as TypeScript is, so that a few can serve both compilers. */
function readFile(name: string, folder: string): string | null {
  const path = join(folder, name).replace(/src.random.numbers\.ts$/, "assembly/numbers.ts");
  if (!existsSync(path)) return null;
  return readFileSync(path, "utf8").replace(/^(import|export) [^;()]* from "[^;]*;/gm, (line) =>
    line.replaceAll(/\btype |\.ts(?=")/g, ""),
  );
}

/** With no collector and no messages: memory is only ever taken, and a fault is a trap. */
export async function compile(entry: string, ...flags: string[]): Promise<Uint8Array> {
  const written: Uint8Array[] = [];
  const { error, stderr } = await (await import(ASC)).main(
    [entry, "--outFile", "out.wasm", "--runtime", "stub", "--use", "abort=", ...flags],
    { readFile, writeFile: (_: string, bytes: Uint8Array) => written.push(bytes) },
  );
  if (error) throw new Error(`${entry}: ${stderr}`);
  return written[0];
}
