import type { Arena } from "@redoubt/sim-core";
import { createBatch } from "./batch.ts";
import { plainView, type View } from "./observation/view.ts";
import type { Recording } from "./replay/recording.ts";
import { narrate } from "./replay/story.ts";
import { checkScenario } from "./scenario/check.ts";
import { Rules } from "./scenario/compile.ts";
import type { BatchedStrategy } from "./strategies/batched.ts";
import { beliefStrategy } from "./strategies/belief-machine.ts";
import { BUILT_IN_STRATEGIES } from "./strategies/built-in.ts";
import type { RedStrategy } from "./strategies/strategy.ts";

export const enterprise: Arena<View, RedStrategy | BatchedStrategy> = {
  name: "enterprise",
  rulesVersion: 1,
  metric: { figure: "score", title: "Score", better: "higher" },
  narrate: (recording, agent) => narrate(recording as Recording, agent),
  load(document) {
    const rules = new Rules(checkScenario(document));
    const { strategies, defaultStrategy } = rules.scenario.red;
    return {
      opponents: [
        ...Object.entries(strategies).map(([name, table]) => beliefStrategy(name, table)),
        ...BUILT_IN_STRATEGIES,
      ],
      opponentKind: "red strategy",
      defaultOpponent: defaultStrategy,
      createBatch(size, strategy, arrange) {
        const views = Array.from({ length: rules.defenderCount }, (_, defender) =>
          arrange(plainView(rules, defender)),
        );
        return createBatch(rules, strategy, views, size);
      },
    };
  },
};
