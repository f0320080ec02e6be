import { lengthOf } from "@redoubt/sim-core";
import { streamFor } from "@redoubt/sim-core/testing/conformance";
import * as fc from "fast-check";
import { createBatch, createEnvironment, play } from "redoubt";
import credentialLookup from "../../../../submissions/credential-lookup/agent.ts";
import { createSampler, Kind } from "../attacker.ts";

const anyGame = fc.record({
  scenario: fc.constantFrom(
    "chain-4",
    "toy-ctf",
    "ad-tiny",
    "web+HT1+HT2+HT3+HT4",
    "active-directory-1",
    "random-traffic-2",
  ),
  defender: fc.constantFrom("none", "scan-and-reimage", "random-events"),
  seed: fc.nat(),
});

test("the observation, the mask and the changes follow the truth, also after the defender has acted", async () => {
  const property = fc.property(anyGame, async ({ scenario, defender, seed }) => {
    const batch = await createBatch({
      scenario: { extends: scenario, maxSteps: 250 },
      defender,
      size: 1,
    });
    const [{ observations, masks, actions }] = batch.agents;
    const [{ layout }] = batch.spec.agents;
    const stream = streamFor(seed);
    const sample = createSampler({ layout, random: () => stream.next() });
    const field = (name, length = 1) => [
      ...observations.subarray(layout.fields[name].offset).subarray(0, length),
    ];
    const state = new Float32Array(lengthOf(batch.spec.state));
    batch.reset(0, seed, 0);
    const copy = [...observations, ...masks];

    while (batch.live[0]) {
      actions.set(sample(observations, masks));
      batch.step();
      const { items, length } = batch.changes.cells;
      for (const cell of items.subarray(0, length))
        copy[cell] = observations[cell] ?? masks[cell - observations.length];
      batch.readState(0, state);
      const names = field("nodeNames", field("discovered")[0]);
      const privileges = names.map((node) => state[node]);
      const owned = privileges.flatMap((privilege, place) => (privilege > 0 ? place : []));
      const sources = names.flatMap((_, place) =>
        masks[layout.mask.sources.offset + place] ? place : [],
      );
      const listed = field("ownedNodes", field("owned")[0]).sort((a, b) => a - b);
      expect([field("privileges", names.length), sources, listed].join(";")).toBe(
        [privileges, owned, owned].join(";"),
      );
    }
    const { nodes, credentials } = batch.details(0);
    expect(field("nodeNames", nodes.length).map((node) => layout.names.nodes[node])).toEqual(nodes);
    expect(field("credentialNodes", field("credentials")[0]).map((place) => nodes[place])).toEqual(
      credentials.map(([node]) => node),
    );
    expect(copy.join()).toBe([...observations, ...masks].join());
  });
  await fc.assert(property, { numRuns: 30 });
});

test("an attacker cannot tell a decoy from a plain failure", async () => {
  const environment = await createEnvironment({ scenario: "web" });
  const byTrigger = new Map();
  for (let episode = 0; episode < 30; episode++) {
    environment.reset();
    environment.step({ attacker: [Kind.Local, 0, 0, 1, 0] });
    const { observations, masks } = environment.step({ attacker: [Kind.Remote, 0, 1, 0, 0] });
    byTrigger.set(environment.details().trigger, `${observations.attacker} ${masks.attacker}`);
  }
  expect(byTrigger.size).toBe(3);
  expect(new Set(byTrigger.values()).size).toBe(1);
});

test("a chain of 1,000 nodes can be won, in buffers that grow with its size", async () => {
  const bytesOf = async (scenario) => {
    const [{ observations, masks }] = (await createBatch({ scenario, size: 1 })).agents;
    return observations.byteLength + masks.byteLength;
  };
  expect(await bytesOf("chain-1000")).toBeLessThan(10 * (await bytesOf("chain-100")));

  const straight = () => {
    let step = 0;
    return {
      act() {
        const node = step >> 1;
        const isLinux = node % 2 === 1;
        return step++ % 2 === 0
          ? [Kind.Local, node, 0, node === 0 ? 1 : isLinux ? 3 : 4, 0]
          : [Kind.Connect, node, node + 1, isLinux ? 3 : 2, node];
      },
    };
  };
  const { scores } = await play(straight, {
    scenario: { extends: "chain-1000", maxSteps: 2002 },
    episodes: 1,
  });
  expect(scores).toEqual([114 * 1000 + 5014]);
});

test("a defender of one's own can act on the machines", async () => {
  const defender = {
    name: "zealous",
    create: (machines) => () => {
      for (const node of machines.network.nodes.keys())
        if (machines.isOwned(node)) machines.reimage(node);
    },
  };
  const { figures } = await play(credentialLookup, { scenario: "chain-4", defender, episodes: 3 });
  expect([figures.owned, figures.caught]).toEqual([
    [1, 1, 1],
    [1, 1, 1],
  ]);
});
