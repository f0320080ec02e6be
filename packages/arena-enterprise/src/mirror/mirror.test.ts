import { Random, readScenario } from "@redoubt/sim-core";
import { enterpriseWrappers } from "@redoubt/wrappers";
import { enterprise } from "../arena.ts";
import { mirror } from "./mirror.ts";

const compiled = enterprise.compile(readScenario("cage4"));

function batchWith(names) {
  const wrappers = enterpriseWrappers.filter(({ name }) => names.includes(name));
  const views = [];
  const batch = compiled.createBatch(1, { red: compiled.scripts.red[0] }, (plain) => {
    const view = wrappers.reduce((inner, { arrange }) => arrange(inner), plain);
    views.push({ ...view, hasReports: true });
    return views.at(-1);
  });
  return { batch, views };
}

/** Our own simulator, telling no more than another would. */
function asOther(batch) {
  const { spec, agents } = batch;
  const reports = () => agents.map((agent) => agent.reports[0]);
  const read = (agent, name) => {
    const { offset, length } = spec.agents[agent].observation.fields[name];
    return agents[agent].observations.subarray(offset, offset + length);
  };
  const blocksOf = ({ layout }, agent) =>
    layout.zones.map((zone, place) => [
      zone,
      layout.allZones.filter((_, other) => read(agent, `zone${place}.blocks`)[other]),
    ]);
  let episode = 0;
  return {
    beginEpisode() {
      batch.reset(0, "other", episode++);
      const zones = reports().flatMap(({ inventory }) => inventory);
      return (zone) => {
        const { subnet, hosts } = zones.find(({ name }) => name === zone);
        return { subnet, hosts };
      };
    },
    playTick(mirrored) {
      for (const [agent, { actions, messages }] of mirrored.agents.entries()) {
        agents[agent].actions.set(actions);
        agents[agent].messages.set(messages);
      }
      batch.step();
      const blocks = Object.fromEntries(spec.agents.flatMap(blocksOf));
      return { phase: read(0, "phase")[0], blocks, reports: reports() };
    },
  };
}

const shownBy = ({ agents }) =>
  JSON.stringify(
    agents.map(({ observations, masks, reports }) => [
      observations.toHex(),
      masks.toHex(),
      reports,
    ]),
  );

test.each([[[]], [["padding", "file-info"]], [["aligned-padding", "file-info", "alert-detail"]]])(
  "under %j, reports alone give every cell that the rules give",
  (wrappers) => {
    const { batch: played } = batchWith(wrappers);
    const { batch, views } = batchWith(wrappers);
    const mirrored = mirror(batch, views, asOther(played));
    const random = new Random(Int32Array.of(1, 2, 3, 4));
    for (let episode = 0; episode < 2; episode++) {
      mirrored.reset(0, 0, episode);
      while (played.live[0]) {
        expect(shownBy(mirrored)).toBe(shownBy(played));
        for (const { actions, masks, messages } of mirrored.agents) {
          actions[0] = random.below(masks.length);
          messages[0] = random.below(256);
        }
        mirrored.step();
      }
    }
  },
);
