import { InputError, messageOf } from "@redoubt/sim-core";

export const MAX_CLAIM_LENGTH = 64;
const [OPENING, CLOSING] = ["<owner>", "</owner>"];

export type ClaimReader = (text: string) => string | undefined;

/** The first tag, up to the first closing tag. A pattern would take quadratic time on unclosed tags. */
export const readOwnerTag: ClaimReader = (text) => {
  const opening = text.indexOf(OPENING);
  const closing = text.indexOf(CLOSING, opening);
  return opening < 0 || closing < 0 ? undefined : text.slice(opening + OPENING.length, closing);
};

/** Reads group 1 of the first match, in time linear in the text. */
export async function claimPattern(source: string): Promise<ClaimReader> {
  const { RE2JS } = await import("re2js");
  let pattern: InstanceType<typeof RE2JS>;
  try {
    pattern = RE2JS.compile(source);
  } catch (error) {
    throw new InputError(
      `${messageOf(error)}; use RE2 syntax, with no look-around or back-reference`,
    );
  }
  if (pattern.groupCount() === 0) throw new InputError("has no group; put the team's name in ( )");
  return (text) => {
    const matcher = pattern.matcher(text);
    return (matcher.find() && matcher.group(1)) || undefined;
  };
}

/**
 * One spelling for a name, whether its accents are composed or not. Only ASCII changes case, and the
 * Kelvin sign, which Unicode would turn into a K, stays.
 */
export const foldCase = (name: string) =>
  name
    .replace(/[^\u212a]+/g, (part) => part.normalize())
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** Returns what finds the team that a claim names, as the game spells it. */
export function teamFinder(teams: readonly string[]): (claim?: string) => string | null {
  const byFoldedName = new Map(teams.map((team) => [foldCase(team), team]));
  return (claim = "") => byFoldedName.get(foldCase(claim.trim())) ?? null;
}
