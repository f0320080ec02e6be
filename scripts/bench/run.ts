// Bundles the benchmarks, as the code that they time is bundled, and runs those whose names match the argument.
import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import { bundling } from "../bundling.ts";
import { root } from "../freshness.ts";

process.chdir(root);
await build({
  ...bundling,
  external: [...(bundling.external ?? []), "autocannon"],
  // The library is timed as users get it, from dist/.
  plugins: [
    {
      name: "library",
      setup({ onResolve }) {
        onResolve({ filter: /^redoubt$/ }, () => ({ path: "./index.js", external: true }));
        onResolve({ filter: /^redoubt\/attacker$/ }, () => ({
          path: "./attacker.js",
          external: true,
        }));
      },
    },
  ],
  entryPoints: {
    "bench-main": "scripts/bench/main.ts",
    "bench-library": "scripts/bench/library.ts",
  },
});
execFileSync(process.execPath, ["dist/bench-main.js", ...process.argv.slice(2)], {
  stdio: "inherit",
});
