export default {
  roots: ["packages"],
  testMatch: ["**/*.test.ts"],
  extensionsToTreatAsEsm: [".ts"],
  transform: {
    "\\.ts$": [
      "@swc/jest",
      { jsc: { target: "esnext", transform: { useDefineForClassFields: false } } },
    ],
  },
  moduleNameMapper: {
    "^redoubt/attacker$": "<rootDir>/packages/arena-attack-graph/src/attacker.ts",
    "^redoubt$": "<rootDir>/packages/library/src/index.ts",
  },
  // Globals are slow to reach through jest's sandbox, and the simulator calls Math in every tick.
  sandboxInjectedGlobals: ["Math"],
  setupFiles: ["<rootDir>/packages/sim-core/src/testing/seed-properties.ts"],
  testTimeout: 120_000,
};
