import { loadArena } from "@redoubt/arenas";
import type { Suite } from "@redoubt/runner";
import { partName } from "./wording.ts";

/** What puts the figures of a suite's breakdowns into its arena's words. */
export async function titlesOf({ arena }: Suite): Promise<(figure: string) => string> {
  const { titleOf = String } = await loadArena(arena);
  return (figure) =>
    titleOf(partName(figure)).replace(/(?<=[a-z])[A-Z\d]/g, (start) => ` ${start.toLowerCase()}`);
}
