import {
  type Contestants,
  evaluate,
  explainFailure,
  type Failure,
  type Machine,
  type Run,
} from "@redoubt/runner";

export const VALIDATION_EPISODES = 5;

export type Validation = { log?: string } & (
  | Failure
  | { status: "ok"; mean: number }
  | { status: "unrepeatable"; message: string }
);

/** Plays a few episodes twice, each time in new processes, and compares every figure. */
export async function validate(
  { bundle, opponent }: Contestants,
  run: Run,
  options: Machine,
): Promise<Validation> {
  const play = async () => {
    const chunks: Float64Array[] = [];
    const outcome = await evaluate(bundle, run, {
      ...options,
      opponent,
      onChunk: (_, rows) => chunks.push(rows),
    });
    return { outcome, figures: chunks.flatMap((rows) => [...rows]) };
  };
  const first = await play();
  const { outcome, figures } = first.outcome.status === "ok" ? await play() : first;
  const { log } = outcome;
  if (outcome.status !== "ok")
    return { status: outcome.status, message: explainFailure(outcome), log };

  const cell = figures.findIndex((value, index) => value !== first.figures[index]);
  if (cell < 0) return { status: "ok", mean: outcome.mean, log };
  const names = outcome.spec.figures;
  const message =
    `episode ${Math.floor(cell / names.length)} does not repeat: ${names[cell % names.length]} was ` +
    `${first.figures[cell]} and then ${figures[cell]}; take all randomness from context.random`;
  return { status: "unrepeatable", message, log };
}
