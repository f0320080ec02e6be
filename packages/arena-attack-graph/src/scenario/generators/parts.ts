import { Random, type Seed, streamWords } from "@redoubt/sim-core";
import type { OutcomeData, VulnerabilityData } from "../schema.ts";

export const local = (outcome: OutcomeData, cost = 1): VulnerabilityData => ({
  type: "local",
  outcome,
  cost,
});
export const remote = (outcome: OutcomeData, cost = 1): VulnerabilityData => ({
  type: "remote",
  outcome,
  cost,
});

export const allowingOnly = (allow: string[]) => ({ inbound: { allow }, outbound: { allow } });
export const range = (length: number) => Array.from({ length }, (_, index) => index);
export const networkStream = (seed: Seed = 0) => new Random(streamWords(seed, 0, "network", 1));
