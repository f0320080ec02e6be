import { RED_ACTION_NAMES } from "../rules/actions.ts";
import { NONE } from "../rules/codes.ts";
import { BELIEFS, type BeliefTable } from "../scenario/schema.ts";

/** A strategy that the rules' own belief machine plays. */
export interface BeliefStrategy {
  readonly name: string;
  readonly table: BeliefTable;
}

/** What `assembly/beliefs.ts` declares. */
export function tableSettings(table: BeliefTable | undefined) {
  const names: string[] = [...RED_ACTION_NAMES, "sleep"];
  const rows = BELIEFS.map((belief) =>
    Object.entries(table?.actions[belief] ?? {}).filter(([, odds]) => odds > 0),
  );
  return {
    hasTable: +(table !== undefined),
    hasWeights: +(table?.beliefWeights !== undefined),
    weight: (row: number) => table?.beliefWeights?.[BELIEFS[row]] ?? 0,
    serverOdds: table?.serverOdds ?? NONE,
    action: (row: number, place: number) => names.indexOf(rows[row][place]?.[0]),
    actionOdds: (row: number, place: number) => rows[row][place][1],
  };
}
