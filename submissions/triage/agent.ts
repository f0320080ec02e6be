import type { Agent, AgentContext } from "redoubt";

const INTRUDER = 2;
/** What is left of a node's suspicion after a step, and after a scan that found nothing. */
const FADING = 0.9;
const CLEARED = 0.4;

/** Scans the node with the most recent alerts, and re-images any on which it finds an intruder. */
export default function createAgent({ layout }: AgentContext<"defender">): Agent<"defender"> {
  const { exploitAlerts, loginAlerts, loginSources, scans, availability } = layout.fields;
  const suspicion = layout.nodes.map(() => 0);

  return {
    act(observation, mask) {
      let suspect = layout.nodes[0];
      let infected: typeof suspect | undefined;
      for (const node of layout.nodes) {
        const { index, reimage, share } = node;
        const scan = observation[scans.offset + index];
        suspicion[index] *= scan === 0 ? FADING : CLEARED;
        for (const { offset } of [exploitAlerts, loginAlerts, loginSources])
          suspicion[index] += observation[offset + index];
        if (suspicion[index] > suspicion[suspect.index]) suspect = node;
        const isAffordable = observation[availability.offset] - share >= layout.sla;
        if (scan === INTRUDER && mask[reimage] === 1 && isAffordable) infected = node;
      }
      if (infected === undefined) return mask[suspect.scan] === 1 ? suspect.scan : layout.wait;
      suspicion[infected.index] = 0;
      return infected.reimage;
    },
  };
}
