import type { Algorithm } from "./algorithm.ts";
import { ppo } from "./ppo/ppo.ts";
import { deepQ } from "./q/deep.ts";
import { tabularQ } from "./q/tabular.ts";
import type { AlgorithmName } from "./settings.ts";

export const ALGORITHMS: Record<AlgorithmName, Algorithm> = {
  ppo,
  dqn: deepQ,
  "tabular-q": tabularQ,
};
