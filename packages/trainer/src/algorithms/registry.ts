import type { AlgorithmName } from "../recipe/settings.ts";
import type { Algorithm } from "./algorithm.ts";
import { ppo } from "./ppo/ppo.ts";
import { dqn } from "./q/dqn.ts";
import { tabularQ } from "./q/tabular.ts";

export const ALGORITHMS: Record<AlgorithmName, Algorithm> = { ppo, dqn, "tabular-q": tabularQ };
