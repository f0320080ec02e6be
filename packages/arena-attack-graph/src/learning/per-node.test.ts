import { DecisionRows, MASKED } from "@redoubt/sim-core";
import { createEnvironment } from "redoubt";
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
    const seatEncoder = encoder.forSeat(env.spec.agents[0], observations.attacker, masks.attacker);
    const offered = new Set();
    for (let tick = 0; tick < 6; tick++) {
      const decisions = new DecisionRows(encoder.inputs, encoder.choices);
      seatEncoder.observe(tick);
      seatEncoder.encode(decisions);
      const actions = decisions.actions.slice(0, decisions.rows).filter((each) => each !== MASKED);
      expect(new Set(actions).size).toBe(Math.min(count, 16));
      expect(actions).toContain(count - 1);
      for (const action of actions) offered.add(action);
    }
    expect(offered.size).toBe(count);
  },
);
