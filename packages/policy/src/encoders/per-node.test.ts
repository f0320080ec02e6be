import { createEnvironment } from "redoubt";
import { Decisions, MASKED } from "../decisions.ts";
import { perNodeEncoder } from "./per-node.ts";

test.each([3, 16, 17, 50])(
  "of %i owned nodes, at most 16 are offered, and each in its turn",
  async (count) => {
    const node = { start: true, vulnerabilities: { Look: { type: "local", outcome: {} } } };
    const nodes = Object.fromEntries(
      Array.from({ length: count }, (_, index) => [`n${index}`, node]),
    );
    const env = await createEnvironment({
      scenario: { arena: "attack-graph", nodes, goal: { reward: 1 } },
    });
    const { observations, masks } = env.reset();
    const encoder = perNodeEncoder(env.spec);
    const perception = encoder.perceive(env.spec.agents[0], observations.attacker, masks.attacker);
    const offered = new Set();
    for (let tick = 0; tick < 6; tick++) {
      const decisions = new Decisions(encoder.inputs, encoder.choices);
      perception.observe(tick);
      perception.describe(decisions);
      const actions = decisions.actions.slice(0, decisions.rows).filter((each) => each !== MASKED);
      expect(new Set(actions).size).toBe(Math.min(count, 16));
      expect(actions).toContain(count - 1);
      for (const action of actions) offered.add(action);
    }
    expect(offered.size).toBe(count);
  },
);
