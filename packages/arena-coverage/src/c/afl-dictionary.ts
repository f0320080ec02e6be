import { fieldError } from "@redoubt/sim-core";

/** A name and a level may come before the quoted token. Quotes inside it need no escape. */
const ENTRY = /^[^"]*"((?:[^\\]|\\[\\"]|\\x\p{AHex}{2})+)"$/su;

/** The distinct tokens of a dictionary in the format of AFL and libFuzzer. */
export function parseDictionary(text: string, source: string): Uint8Array[] {
  const tokens = new Set<string>();
  for (const [index, raw] of text.split(/\r\n|\r|\n/).entries()) {
    const line = raw.trim();
    if (line === "" || line.startsWith("#")) continue;
    const [, quoted] = line.match(ENTRY) ?? [];
    if (quoted === undefined) {
      const fix = String.raw`write name="token", whose only escapes are \\, \" and \x00 to \xff`;
      throw fieldError(source, `line ${index + 1}`, `is not a token; ${fix}`);
    }
    // A character for each byte.
    const bytes = Buffer.from(quoted).toString("latin1");
    tokens.add(
      bytes.replace(/\\(?:x(..)|(.))/g, (_, hex, self) => self ?? String.fromCharCode(+`0x${hex}`)),
    );
  }
  return [...tokens].map((token) => Buffer.from(token, "latin1"));
}
