import type { BuildOptions } from "esbuild";

export const bundling: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node26",
  format: "esm",
  outdir: "dist",
  mainFields: ["module", "main"],
  // These find files of their own beside them. The rest load several times faster when bundled.
  external: [
    ...["better-sqlite3", "esbuild", "piscina", "pidusage", "write-file-atomic"],
    ...["fastify", "@fastify/static", "ioredis", "binaryen"],
    ...["ssh2", "nodemailer", "imapflow", "basic-ftp", "re2js"],
  ],
  // For the CommonJS packages among them.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
  logLevel: "warning",
};
