import { Game } from "@redoubt/arenas";
import { agentStreams, readScenario, Seat, sideBatch } from "@redoubt/sim-core";
import { figuresOf, testConformance } from "@redoubt/sim-core/testing/conformance";
import saboteur from "../../../../submissions/saboteur/agent.ts";
import { asSeenBy, knownAt } from "../replay/recording.ts";

const open = async (patch = {}, size = 1, wrappers = []) =>
  (await Game.open(readScenario({ extends: "duel", ...patch }), { opponent: null })).createBatch(
    size,
    wrappers,
  );

describe("with both sides open", () =>
  testConformance((size) =>
    open({ phaseTicks: [30, 30, 30], green: { phishingOdds: 0.2 } }, size, ["file-info"]),
  ));

/** One episode. Each side's agents are made by a factory, and `look` is called after every tick. */
function play(batch, createBlue, createRed, look = () => {}, seed = 1) {
  batch.reset(0, seed, 0);
  const words = agentStreams(batch, seed, [0]);
  const seats = batch.spec.agents.map((spec, agent) => {
    const seat = new Seat(spec, batch.agents[agent], words[agent], 1);
    seat.fill(spec.name.startsWith("red") ? createRed : createBlue, () => {});
    return seat;
  });
  while (batch.live[0]) {
    for (const seat of seats) seat.act(batch.live);
    batch.step();
    look();
  }
  return figuresOf(batch);
}

const sleeping = ({ layout }) => ({ act: () => layout.sleep ?? [0, 0] });
const always =
  (kind) =>
  ({ layout, random }) => ({
    act(_, mask) {
      const known = [...mask.keys()].filter((host) => mask[host]);
      return [layout.kinds[kind], known[Math.floor(random() * known.length)] ?? 0];
    },
  });

async function viewsOf(side, createBlue, createRed) {
  const batch = await open({}, 1, ["file-info", "alert-detail"]);
  const views = [];
  const { agents } = sideBatch(batch, side);
  play(batch, createBlue, createRed, () =>
    views.push(
      agents.map(({ observations, masks }) =>
        Buffer.concat([observations, masks]).toString("base64"),
      ),
    ),
  );
  return views;
}

test("red sees nothing of what blue looks at, finds or says", async () => {
  const watching = ({ layout, random }) => ({
    act: () => ({
      action: layout.hosts[Math.floor(random() * layout.hosts.length)].analyse,
      message: 1 + Math.floor(random() * 255),
    }),
  });
  expect(await viewsOf("blue", watching, saboteur)).not.toEqual(
    await viewsOf("blue", sleeping, saboteur),
  );
  expect(await viewsOf("red", watching, saboteur)).toEqual(
    await viewsOf("red", sleeping, saboteur),
  );
});

test("blue sees nothing of what red learns", async () => {
  expect(await viewsOf("red", sleeping, always("discover"))).not.toEqual(
    await viewsOf("red", sleeping, sleeping),
  );
  expect(await viewsOf("blue", sleeping, always("discover"))).toEqual(
    await viewsOf("blue", sleeping, sleeping),
  );
});

test("an attacker cannot tell a host that it has not learned of from one that is not there", async () => {
  const guessing =
    (pick) =>
    ({ layout }) => {
      const zone = layout.hosts.filter(({ name }) => name.startsWith(pick));
      let tick = 0;
      return {
        act: (_, mask) => {
          const { index } = zone[tick++ % zone.length];
          return [
            1 + (tick % 9),
            mask[index] ? layout.hosts.findIndex(({ name }) => name.startsWith("internet")) : index,
          ];
        },
      };
    };
  // The internet has no hosts. The Discovers among the guesses are the same in both.
  expect(await viewsOf("red", sleeping, guessing("operational_zone_a"))).toEqual(
    await viewsOf("red", sleeping, guessing("internet")),
  );
});

test("each attacker's footholds are exactly the true ones in its zones, and a replay shows its view", async () => {
  const batch = await open();
  const restoring = ({ layout, random }) => ({
    act: () => layout.hosts[Math.floor(random() * layout.hosts.length)].restore,
  });
  const red = sideBatch(batch, "red");
  const state = new Float32Array(batch.spec.state.shape[0]);
  const { held, root, anchored } = batch.spec.state.fields;
  const recorder = batch.record(0);
  const wrong = [];
  play(batch, restoring, saboteur, () => {
    recorder.capture();
    batch.readState(0, state);
    for (const [agent, { observations }] of red.agents.entries()) {
      const { fields, hosts, zones } = red.spec.agents[agent].layout;
      for (const { index, zone, name } of hosts) {
        const truth = [
          state[held.offset + index] + state[root.offset + index],
          state[anchored.offset + index],
        ];
        const shown = [fields.footholds, fields.anchors].map(
          ({ offset }) => observations[offset + index],
        );
        if (`${shown}` !== `${zones[zone].isOwn ? truth : [0, 0]}`) wrong.push(name);
      }
    }
  });
  expect(wrong).toEqual([]);

  const recording = recorder.finish();
  const [{ masks }] = red.agents.slice(5);
  const known = [...knownAt(recording, 5, Infinity)].map((host) => recording.hosts[host].name);
  expect(known.toSorted()).toEqual(
    red.spec.agents[5].layout.hosts
      .flatMap(({ index, name }) => (masks[index] ? name : []))
      .toSorted(),
  );
  const { frames } = asSeenBy(recording, recording.defenders.length + 5);
  expect(new Set(frames.flatMap((frame) => frame.red.map(({ attacker }) => attacker)))).toEqual(
    new Set([5]),
  );
  expect(
    frames.flatMap(({ alerts, penalties, blocks }) => [...alerts, ...penalties, ...blocks]),
  ).toEqual([]);
  expect(JSON.stringify(asSeenBy(recording, 0))).not.toContain("sightings");
});

test("an Impact that fails pays in cage4, and not in duel", async () => {
  const paidIn = async (name) =>
    play(await open({ extends: name }), sleeping, always("impact")).redScore;
  expect(await paidIn("cage4")).toBeGreaterThan(500);
  expect(await paidIn("duel")).toBe(0);
});

test("against no defence at all, no constant action earns anything in duel", async () => {
  const batch = await open();
  for (const kind of Object.keys(batch.spec.agents.at(-1).layout.kinds))
    expect([kind, play(batch, sleeping, always(kind)).redScore]).toEqual([kind, 0]);
  expect(play(batch, sleeping, saboteur).redScore).toBeGreaterThan(1000);
});
