import { join } from "node:path";
import { contest, zipOf } from "@redoubt/cli/testing/serving";
import { bundleOf } from "@redoubt/runner";
import { acting, describeWith } from "@redoubt/runner/testing/bundles";
import { Store } from "@redoubt/store";
import yauzl from "yauzl";

const LONG_NAME = { ["n".repeat(256)]: "" };
const commandZip = (command, files) => zipOf("", { entry: undefined, command }, files);

describeWith("bubblewrap")("a bundle that cannot be played", () => {
  test("is refused at upload, and other teams' uploads are not", async () => {
    const cup = contest({ episodes: 2, limits: { memoryMb: 256 } });
    const [owls, foxes] = [await cup.tokenFor("Owls"), await cup.tokenFor("Foxes")];
    const server = await cup.serve();
    const cases = [
      [zipOf(`export default ${"[".repeat(600_000)}`), /cannot be built: it used over 256 MB/],
      [commandZip(["sh"], LONG_NAME), /name of over 255 bytes/],
      [commandZip(["sh", "x".repeat(200_000)]), /over the limit of 100000 bytes/],
      [commandZip([""]), /must start with the name of a program/],
      [commandZip(["no-such-program"]), /no program no-such-program/],
    ];
    const good = await zipOf(acting(""));
    for (const [zip, cause] of cases) {
      const [bad, other] = await Promise.all([
        server.upload(owls, await zip),
        server.upload(foxes, good),
      ]);
      expect([bad.code, other.code]).toEqual([422, 201]);
      expect(JSON.stringify(bad.body)).toMatch(cause);
    }
  });

  test("is invalid, and can be downloaded, if an earlier release stored it", async () => {
    const cup = contest({ episodes: 2 });
    const bundles = [[["sh"], LONG_NAME], [["sh", "x".repeat(200_000)]], [[""]]].map(
      ([command, more], team) => {
        const files = {
          "submission.json": JSON.stringify({ name: "old", team: `${team}`, command }),
          ...more,
        };
        return bundleOf(
          new Map(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])),
          "old",
        );
      },
    );
    {
      using store = new Store(join(cup.folder, "redoubt.db"));
      for (const bundle of bundles) {
        store.bundles.save(bundle, "blue");
        store.bundles.submit(bundle.hash);
      }
    }
    const server = await cup.serve();
    expect(await server.settled()).toMatchObject(bundles.map(() => ({ status: "invalid" })));
    for (const { hash, files } of bundles) {
      const { body } = await server.api(`/bundles/${hash}`, server.organiserToken);
      expect((await yauzl.fromBufferPromise(body)).entryCount).toBe(files.size);
    }
  });
});
