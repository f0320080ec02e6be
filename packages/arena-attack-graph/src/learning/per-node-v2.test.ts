import { DecisionRows, MASKED, Random, streamWords } from "@redoubt/sim-core";
import { createEnvironment } from "redoubt";
import { perNodeV2Encoder } from "./per-node-v2.ts";

test.each(["chain-10", "tiny", "ad-tiny"])(
  "on %s, any of the moves on offer lead to the goal, and no exploit is offered twice",
  async (scenario) => {
    const env = await createEnvironment({ scenario, seed: 0 });
    const { observations, masks } = env.reset();
    const encoder = perNodeV2Encoder(env.spec);
    const seat = encoder.forSeat(env.spec.agents[0], observations.attacker, masks.attacker);
    const random = new Random(streamWords(0, 0, "test", 1));
    const rows = new DecisionRows(encoder.inputs, encoder.choices);
    const exploits = [];
    let result;
    for (let tick = 0; !(result?.terminated || result?.truncated); tick++) {
      rows.clear();
      seat.observe(tick);
      seat.encode(rows);
      const offered = rows.actions.subarray(0, rows.rows * rows.choices);
      const chosen = random.pick(offered.filter((action) => action !== MASKED));
      const action = seat.decode(chosen, random);
      if (action[0] !== 2) exploits.push(chosen);
      result = env.step({ attacker: action });
    }
    expect(result.terminated).toBe(true);
    expect(new Set(exploits).size).toBe(exploits.length);
  },
);
