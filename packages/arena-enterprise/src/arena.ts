import type { Arena } from "@redoubt/sim-core";
import { createBatch } from "./batch.ts";
import type { Recording } from "./replay/recording.ts";
import { narrate } from "./replay/story.ts";
import { Rules } from "./rules.ts";
import { checkScenario } from "./scenario-check.ts";
import { beliefStrategy } from "./strategies/belief-machine.ts";
import type { BatchedStrategy } from "./strategies/minds.ts";
import type { RedStrategy } from "./strategies/strategy.ts";
import { TABLELESS_STRATEGIES } from "./strategies/tableless.ts";
import { plainView, type View } from "./view.ts";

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
        ...TABLELESS_STRATEGIES,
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
