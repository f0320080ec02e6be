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
  // Many tests wait for other processes, so no core is kept free.
  maxWorkers: "100%",
  workerIdleMemoryLimit: "1500MB",
  testTimeout: 120_000,
};
