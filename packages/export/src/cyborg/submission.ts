import { readFileSync } from "node:fs";
import { type Bundle, zipBundle } from "@redoubt/runner";
import { installedPath } from "@redoubt/sim-core";
import { type CyborgOptions, openMirrored } from "./mirrored-session.ts";
import { RELAY_VERSION } from "./relay.ts";
import { RemoteCyborg } from "./remote-cyborg.ts";

/** The files of a folder that CybORG's evaluation.py takes as a submission. */
export async function cyborgSubmission(bundle: Bundle, options: CyborgOptions) {
  // Whatever would stop it from starting there stops it here.
  const unplayed = new RemoteCyborg({ receive: () => null, send() {} });
  await using _ = await openMirrored(bundle, options, unplayed);
  const { name, team, technique } = bundle.manifest;
  const installation = installedPath("dist/cli.js");
  const settings = { version: RELAY_VERSION, name, team, technique, installation, options };
  return new Map<string, string | Uint8Array>([
    ["submission.py", readFileSync(installedPath("packages/python-client/export/submission.py"))],
    ["export.json", `${JSON.stringify(settings, null, 2)}\n`],
    ["bundle.zip", await zipBundle(bundle)],
  ]);
}
