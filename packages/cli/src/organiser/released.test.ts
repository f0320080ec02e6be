// Each release's own `serve` and `close` wrote these databases, and its `leaderboard --json` the boards.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { SHORT_GAME } from "@redoubt/runner/testing/bundles";
import { contest } from "../testing/serving.ts";

const unpacked = (name) =>
  gunzipSync(readFileSync(new URL(`../testing/released/${name}.gz`, import.meta.url)));
const SPRING = { scenarios: ["short.json"], red: ["finite-state"], episodes: 4, seed: 7 };
const AUTUMN = {
  scenarios: ["short.json"],
  red: ["finite-state", "discovery"],
  episodes: 3,
  seed: "autumn",
  limits: { memoryMb: 512 },
};

describe.each(["0.1.0", "0.2.0"])(
  "a database of %s, with spring closed and autumn open,",
  (version) => {
    const before = JSON.parse(unpacked(`${version}.boards.json`), (key, value) =>
      // Those releases told entries apart on 3 or 4 episodes.
      key === "tiedWith" ? 1 : value,
    );
    const open = () =>
      contest(
        {},
        {
          "redoubt.db": unpacked(`${version}.db`),
          "short.json": SHORT_GAME,
          "spring.json": SPRING,
          "autumn.json": AUTUMN,
        },
      );

    test("has the same boards, with nothing to play again, and its bundles replay", async () => {
      const { json } = open();
      expect(await json("leaderboard")).toMatchObject(before.trials);
      expect(await json("leaderboard --competition spring.json")).toMatchObject(before.spring);
      expect(await json("leaderboard --competition autumn.json")).toMatchObject(before.autumn);
      expect(await json("close spring.json")).toMatchObject({
        ...before.spring,
        state: "finished",
      });
      expect(await json("leaderboard")).toMatchObject(before.trials);
      expect(await json("replay restless --seed autumn")).toMatchObject({ discrepancy: null });
    });

    test("refuses another file for the closed one, and gives a new one none of its uploads", async () => {
      const { json, redoubt, write } = open();
      write("spring.json", { ...SPRING, episodes: 5 });
      expect((await redoubt("close spring.json")).stderr).toMatch(
        /spring is closed, .* a new "id"/,
      );
      write("spring.json", { ...SPRING, id: "next" });
      for (const file of ["spring.json", "cup.json"])
        expect((await json(`leaderboard --competition ${file}`)).boards).toMatchObject([
          { stage: "open", entries: [{ submission: "sleep" }] },
        ]);
      write("spring.json", SPRING);
      expect(await json("leaderboard --competition spring.json")).toMatchObject(before.spring);
    });

    test("plays its old runs again once their limits change", async () => {
      const { redoubt } = open();
      await redoubt("leaderboard --competition autumn.json");
      expect(
        (await redoubt("leaderboard --run --competition autumn.json --memory-mb 256")).stderr,
      ).toMatch(/12 runs of 6 bundles will be played/);
    });
  },
);
