import type { Arena } from "@redoubt/sim-core";
import { createBatch } from "./batch.ts";
import { blueEncodings } from "./learning/encodings.ts";
import { plainView, type View } from "./observation/view.ts";
import { createTwoSidedBatch, RED_SCORE } from "./red/batch.ts";
import { redEncodings } from "./red/encodings.ts";
import type { Recording } from "./replay/recording.ts";
import { narrate, zoneTitle } from "./replay/story.ts";
import { checkScenario } from "./scenario/check.ts";
import { Rules } from "./scenario/compile.ts";
import type { BeliefStrategy } from "./strategies/belief-table.ts";
import { BUILT_IN_STRATEGIES } from "./strategies/built-in.ts";
import type { RedStrategy } from "./strategies/strategy.ts";

export const enterprise: Arena<View, RedStrategy | BeliefStrategy> = {
  name: "enterprise",
  rulesVersion: 1,
  sides: [
    {
      name: "blue",
      metrics: [{ figure: "score", title: "Score", better: "higher" }],
      encodings: blueEncodings,
      baselines: ["round-robin-v1", "sentinel"],
      starter: {
        technique: "Analyse, then restore",
        wrappers: ["file-info"],
        typescript: "submissions/round-robin-v1",
        python: "packages/python-client/examples/round_robin.py",
      },
    },
    {
      name: "red",
      metrics: [{ figure: RED_SCORE, title: "Score", better: "higher", negates: "score" }],
      scriptKind: "red strategy",
      defaultScenario: "duel",
      defaultOpponent: "sentinel",
      encodings: redEncodings,
      baselines: ["saboteur"],
      starter: {
        technique: "Escalate, then degrade",
        wrappers: [],
        typescript: "submissions/saboteur",
        python: "packages/python-client/examples/saboteur.py",
      },
    },
  ],
  defaultScenario: "cage4",
  titleOf: zoneTitle,
  lastTickOf: (recording) => (recording as Recording).frames.length - 1,
  narrate: (recording, agent) => narrate(recording as Recording, agent),
  compile(document) {
    const rules = new Rules(checkScenario(document));
    const { strategies, defaultStrategy } = rules.scenario.red;
    const red = [
      ...Object.entries(strategies).map(([name, table]) => ({ name, table })),
      ...BUILT_IN_STRATEGIES,
    ];
    return {
      scripts: {
        red: red.toSorted((a, b) => +(b.name === defaultStrategy) - +(a.name === defaultStrategy)),
      },
      createBatch(size, scripts, arrange) {
        const views = Array.from({ length: rules.defenderCount }, (_, defender) =>
          arrange(plainView(rules, defender), defender),
        );
        return scripts.red
          ? createBatch(views, scripts.red, size)
          : createTwoSidedBatch(views, size);
      },
    };
  },
};
