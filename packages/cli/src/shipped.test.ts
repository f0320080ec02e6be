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
