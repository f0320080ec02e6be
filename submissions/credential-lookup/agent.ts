import { type Agent, type AgentContext, createSampler, Kind } from "redoubt/attacker";

/** The share of steps in which it ignores its credentials: CyberBattleSim's, once that has settled. */
const EXPLORATION = 0.1;

/** Connects exactly as a cached credential says, if its node is not owned. Otherwise it tries a random exploit. */
export default function createAgent(context: AgentContext): Agent {
  const { layout, random } = context;
  const { credentials, credentialNodes, credentialPorts, owned, ownedNodes, privileges } =
    layout.fields;
  const sample = createSampler(context);
  const below = (count: number) => Math.floor(random() * count);
  let useful: number[] = [];
  let lastOwned = 0;
  let lastCached = 0;

  return {
    act(observation, mask) {
      const nodeOf = (credential: number) => observation[credentialNodes.offset + credential];
      const cached = observation[credentials.offset];
      // A step that wins one node can lose another, so a success counts as a change too.
      const hasChanged =
        lastOwned !== observation[owned.offset] ||
        observation[layout.fields.lateralMove.offset] === 1;
      if (hasChanged || lastCached !== cached) {
        useful = [...Array(cached).keys()].filter(
          (each) => observation[privileges.offset + nodeOf(each)] === 0,
        );
        lastOwned = observation[owned.offset];
        lastCached = cached;
      }
      if (useful.length === 0 || random() < EXPLORATION) return sample(observation, mask, false);
      const credential = useful[below(useful.length)];
      const source = observation[ownedNodes.offset + below(lastOwned)];
      return [
        Kind.Connect,
        source,
        nodeOf(credential),
        observation[credentialPorts.offset + credential],
        credential,
      ];
    },
  };
}
