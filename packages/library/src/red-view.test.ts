import { fileURLToPath } from "node:url";
import { meanOf, stdevOf } from "@redoubt/runner";
import { play } from "./index.ts";
import { recordedDefenders } from "./testing/recorded-defenders.ts";

const BUNDLE = fileURLToPath(new URL("testing/finite-state", import.meta.url));
/** `REDOUBT_TEST_THOROUGH=1` plays every recorded defender, for longer. */
const [defenders, episodes] = process.env.REDOUBT_TEST_THOROUGH
  ? [Object.keys(recordedDefenders), 1000]
  : [["sleep", "round-robin"], 200];

// That they agree shows that red's view holds all that the original's attackers go by.
test.each(defenders)(
  "against %s, finite-state as a bundle gives the built-in one's figures",
  async (name) => {
    const options = { scenario: "cage4", wrappers: ["file-info"], episodes, batchSize: 200 };
    const [builtIn, bundle] = await Array.fromAsync(["finite-state", BUNDLE], (red) =>
      play(recordedDefenders[name], { ...options, red }),
    );
    const zScores = Object.entries(builtIn.figures).map(([figure, values]) => {
      const differences = Float64Array.from(
        values,
        (value, episode) => bundle.figures[figure][episode] - value,
      );
      return { figure, z: (meanOf(differences) * Math.sqrt(episodes)) / stdevOf(differences) || 0 };
    });
    if (process.env.REDOUBT_TEST_THOROUGH) {
      const largest = Math.max(...zScores.map(({ z }) => Math.abs(z)));
      process.stderr.write(
        `${name}: ${zScores.length} figures, the largest |z| ${largest.toFixed(2)}\n`,
      );
    }
    expect(zScores.filter(({ z }) => Math.abs(z) >= 4)).toEqual([]);
  },
  600_000,
);
