import { DEFAULT_LIMITS } from "../limits.ts";
import { acting, moduleBundle, run } from "../testing/bundles.ts";
import { build } from "./builder.ts";

const manifest = { entry: "agent.ts" };
const building = (code, limits = {}) =>
  build(
    { manifest, files: new Map([["agent.ts", Buffer.from(code)]]) },
    { ...DEFAULT_LIMITS, ...limits },
  );
const nested = (depth) => `export default ${"[".repeat(depth)}${"]".repeat(depth)}`;
/** Each "<" may open a type's arguments, and the compiler tries both readings of them all. */
const SLOW = `export default ${"a<".repeat(30_000)}a`;

test("a module that exhausts the compiler is invalid, and the next one plays", async () => {
  expect(await run(moduleBundle(nested(600_000)), { limits: { memoryMb: 256 } })).toMatchObject({
    status: "invalid",
    message: "the bundle cannot be built: it used over 256 MB of memory",
  });
  expect(await run(moduleBundle(acting("")))).toMatchObject({ status: "ok" });
});

test("so is one that crashes it within the limits", async () => {
  await expect(building(nested(3e6), { memoryMb: 1e5, startupSeconds: 100 })).rejects.toMatchObject(
    {
      status: "invalid",
      message: expect.stringMatching(/nested too deeply/),
    },
  );
});

test("slow builds end at the start-up limit, and others pass them", async () => {
  const ended = [];
  const slow = () =>
    building(SLOW, { startupSeconds: 1.5 }).catch(({ message }) => ended.push(message));
  await Promise.all([slow(), slow(), building("export default 1").then(() => ended.push("built"))]);
  const late = expect.stringMatching(/cannot be built: it (used|took) over/);
  expect(ended).toEqual(["built", late, late]);
});

test("data beside a module does not count against its build", async () => {
  const files = new Map([
    ["agent.ts", Buffer.from("export default 1")],
    ["weights.bin", Buffer.alloc(99 * 2 ** 20)],
  ]);
  const { code } = await build({ manifest, files }, { ...DEFAULT_LIMITS, memoryMb: 128 });
  expect(new TextDecoder().decode(code)).toContain("= 1");
});
