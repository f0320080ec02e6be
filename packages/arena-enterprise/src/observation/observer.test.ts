import { createSimulation } from "../testing/episodes.ts";

test("the layouts are the challenge's", () => {
  const { specs } = createSimulation();
  const firsts = ({ layout }) =>
    [...new Set(layout.actions.map(({ kind }) => kind))].map((kind) =>
      layout.actions.findIndex((action) => action.kind === kind),
    );
  expect(specs.map(({ observation }) => observation.shape[0])).toEqual([92, 92, 92, 92, 210]);
  expect(specs.map(({ action }) => action.sizes[0])).toEqual([82, 82, 82, 82, 242]);
  expect(firsts(specs[0])).toEqual([0, 16, 17, 33, 49, 50, 58, 66]);
  expect(firsts(specs[4])).toEqual([0, 48, 49, 97, 145, 146, 170, 194]);
  expect(Object.values(specs[0].layout.fields).map(({ offset }) => offset)).toEqual([
    0, 1, 10, 19, 28, 44, 60,
  ]);
  expect([6, 16, 49, 57, 58].map((index) => specs[0].action.labels[index])).toEqual([
    "Analyse restricted_zone_a_subnet_user_host_0",
    "Monitor",
    "Sleep",
    "AllowTrafficZone restricted_zone_a_subnet <- restricted_zone_b_subnet",
    "BlockTrafficZone restricted_zone_a_subnet <- admin_network_subnet",
  ]);
  expect(specs[4].layout.zones).toEqual([
    "admin_network_subnet",
    "office_network_subnet",
    "public_access_zone_subnet",
  ]);
});

test("⚠ the policy says to block every pair that may not talk, and a zone with itself", () => {
  const sim = createSimulation();
  const policies = () => [0, 1, 2, 3, 4].map((agent) => sim.field(agent, "zone0.policy"));
  expect(policies()).toEqual(["000001010", "111111101", "000010001", "111111110", "100011000"]);
  sim.wait(168);
  expect(policies()).toEqual(["011011011", "111111111", "000010011", "111111110", "100011000"]);
  sim.wait(167);
  expect(policies()).toEqual(["000001011", "111111101", "011011011", "111111111", "100011000"]);
  expect(sim.field(4, "zone2.id")).toBe("000000100");
});

test("messages reach the others in defender order, lowest bit first, for one tick", () => {
  const sim = createSimulation();
  sim.buffers.messages.set([1, 0, 0b110, 0, 128]);
  sim.tick();
  expect(sim.field(0, "messages")).toBe("00000000" + "01100000" + "00000000" + "00000001");
  expect(sim.field(3, "messages")).toBe("10000000" + "00000000" + "01100000" + "00000001");
  sim.buffers.messages.fill(0);
  sim.tick();
  expect(sim.field(3, "messages")).toBe("0".repeat(32));
});

test("the mask is false for absent slots only", () => {
  const sim = createSimulation({
    hosts: { servers: { min: 2 } },
    zones: { restricted_zone_a_subnet: { servers: { max: 2 } } },
  });
  const hosts = "1100001111111111";
  expect(sim.buffers.agents[0].masks.join("")).toBe(
    `${hosts}1${hosts}${hosts}1${"1".repeat(16)}${hosts}`,
  );
});
