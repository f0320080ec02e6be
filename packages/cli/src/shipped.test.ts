import { workspace } from "./testing/redoubt.ts";

test("sentinel and ppo-per-host beat the challenge's winner, and ppo-flat PUNCH's PPO", async () => {
  const { results } = await workspace().json(
    "evaluate sentinel ppo-per-host ppo-flat --episodes 200 --seed test",
  );
  const [sentinel, perHost, flat] = results.map(({ ci95: [low] }) => low);
  expect(Math.min(sentinel, perHost)).toBeGreaterThan(-113);
  expect(flat).toBeGreaterThan(-1113);
});

test("sentinel and ppo-per-host play a network of another size", async () => {
  const { json } = workspace({
    "big.json": { extends: "cage4", hosts: { users: { min: 15, max: 20 } } },
  });
  const { results } = await json(
    "evaluate sleep sentinel ppo-per-host --scenario big.json --episodes 20",
  );
  const [sleep, ...others] = results.map(({ mean }) => mean);
  expect(Math.min(...others)).toBeGreaterThan(sleep / 4);
});

test("on the inputs of ppo-flat, a network that its hosts share does far better", async () => {
  const { results } = await workspace().json("evaluate ppo-host-cells --episodes 50 --seed test");
  expect(results[0].ci95[0]).toBeGreaterThan(-200);
});

test("in duel, ppo-red costs sentinel far more than finite-state does, and self-play's defender loses least", async () => {
  const { json } = workspace();
  const against = async (red, defenders) =>
    (
      await json(`evaluate ${defenders} --scenario duel --red ${red} --episodes 30 --seed test`)
    ).results.map(({ mean }) => -mean);
  const [usual] = await against("finite-state", "sentinel");
  const [sentinel, perHost, selfPlay] = await against(
    "ppo-red",
    "sentinel ppo-per-host ppo-self-play",
  );
  expect(sentinel).toBeGreaterThan(2 * usual);
  expect(selfPlay).toBeLessThan(Math.min(sentinel, (2 / 3) * perHost));
});
