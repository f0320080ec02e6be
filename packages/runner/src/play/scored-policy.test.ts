import { readFileSync } from "node:fs";
import { decodePolicy, encodePolicy, parameterCount } from "@redoubt/policy";
import { installedPath } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { locateBundle } from "../index.ts";
import { run } from "../testing/bundles.ts";

const shipped = readFileSync(installedPath("submissions/ppo-per-host/policy.safetensors"));
const bundleWith = (policy, wrappers = ["alert-detail"]) =>
  folderWith({ "submission.json": { name: "test", wrappers, policy: "policy" }, policy });

// A stored policy must keep its scores: these change only with the rules version, or new weights.
test.each([
  ["ppo-per-host", [-70, -70, -111, -95]],
  ["ppo-flat", [-241, -269, -452, -463]],
])("%s plays the same episodes on every machine and in every release", async (name, scores) => {
  const outcome = await run(locateBundle(name), { scenario: "cage4", seed: "golden", episodes: 4 });
  expect([...outcome.scores]).toEqual(scores);
});

test("a policy whose numbers overflow fails, and has no score", async () => {
  const policy = decodePolicy(shipped, "policy");
  policy.parameters.fill(1e30);
  expect(await run(bundleWith(encodePolicy(policy)))).toMatchObject({
    status: "error",
    message: expect.stringContaining("tick 0"),
  });
});

test("a policy that needs more than its CPU time fails", async () => {
  const options = { scenario: "cage4", episodes: 100, limits: { cpuSeconds: 0.1 } };
  expect(await run(bundleWith(shipped), options)).toMatchObject({ status: "timeout" });
});

describe("a wide network", () => {
  const withHidden = (...hidden) => {
    const { sizes: given, ...policy } = decodePolicy(shipped, "policy");
    const sizes = [given[0], ...hidden, given.at(-1)];
    const parameters = new Float32Array(parameterCount({ sizes }));
    return bundleWith(encodePolicy({ ...policy, sizes, parameters }));
  };
  const hosts = { servers: { min: 100, max: 100 }, users: { min: 1000, max: 1000 } };
  const scenario = { extends: "cage4", phaseTicks: [1, 1, 1], hosts };

  test.each([
    [[2048], {}, "timeout", /over 5 s of CPU time for one tick .*tick 0/],
    [[2048], { memoryMb: 128 }, "memory", /over 128 MB .*tick 0/],
    [[2048, 2048, 2048, 2048], { memoryMb: 128 }, "memory", /over 128 MB .*before tick 0/],
  ])(
    "of %j on 1,100 hosts a zone is stopped before the work, under %j",
    async (hidden, limits, status, cause) => {
      expect(await run(withHidden(...hidden), { scenario, episodes: 100, limits })).toMatchObject({
        status,
        message: expect.stringMatching(cause),
      });
    },
  );
});

test.each([
  ["is cut short", () => bundleWith(shipped.subarray(0, 2000)), /policy/],
  [
    "has an unknown network",
    () => bundleWith(encodePolicy({ ...decodePolicy(shipped, "p"), network: "deep" })),
    /unknown network "deep"; use one of: .*per-host, .*flat/,
  ],
  ["lacks its wrapper", () => bundleWith(shipped, []), /needs .* alert-detail/],
])("a policy that %s is invalid", async (_, make, message) => {
  expect(await run(make())).toMatchObject({
    status: "invalid",
    message: expect.stringMatching(message),
  });
});
