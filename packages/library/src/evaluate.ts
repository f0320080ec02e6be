import type { Seed } from "@redoubt/sim-core";
import type { GameOptions, SeatName } from "./arenas.ts";
import { type CreateAgent, type Played, type PlayOptions, play } from "./play.ts";

/** As the flags of `redoubt evaluate`. A bundle brings its own arena and wrappers. */
export interface BundleOptions extends Pick<GameOptions, "scenario" | "blue" | "attacker"> {
  red?: string;
  defender?: string;
  /** 100 by default. */
  episodes?: number;
  /** 0 by default. */
  seed?: Seed;
  workers?: number;
  python?: string;
  trust?: boolean;
  limits?: Partial<
    Record<"cpuSeconds" | "tickSeconds" | "startupSeconds" | "memoryMb" | "outputKb", number>
  >;
}

export interface Evaluation extends Played {
  mean: number;
  /** The mean's 95% interval. */
  ci95: [low: number, high: number];
}

/** Scores a bundle, confined, by its name or path; or your own agent, as `play` does. */
export function evaluate(bundle: string, options?: BundleOptions): Promise<Evaluation>;
export function evaluate<Name extends SeatName = "enterprise">(
  createAgent: CreateAgent<NoInfer<Name>>,
  options?: PlayOptions<Name>,
): Promise<Evaluation>;
export async function evaluate(
  agent: string | CreateAgent,
  options: BundleOptions | PlayOptions = {},
): Promise<Evaluation> {
  const { intervalOf, meanOf, resampleMeans } = await import("@redoubt/runner");
  const { scores, figures } = await (typeof agent === "string"
    ? playBundle(agent, options as BundleOptions)
    : play(agent, options));
  const ci95 = intervalOf(resampleMeans(Float64Array.from(scores)));
  return { mean: meanOf(scores), ci95, scores, figures };
}

async function playBundle(bundle: string, { defender, attacker, ...options }: BundleOptions) {
  const { evaluateInColumns } = await import("@redoubt/league");
  return evaluateInColumns(bundle, { red: defender, blue: attacker, ...options });
}
