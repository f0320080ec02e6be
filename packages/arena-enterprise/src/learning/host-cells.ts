import {
  type Encoder,
  type EnvironmentSpec,
  InputError,
  type SeatEncoder,
  type Values,
} from "@redoubt/sim-core";
import type { Layout } from "../observation/layout.ts";
import { hostActions, isolationOf } from "./host-memory.ts";
import { hostTruth } from "./host-truth.ts";

const CHOICES = ["Analyse", "Remove", "Restore", "DeployDecoy", "Sleep"];
const FEATURES = [
  "Its process alert",
  "Its network alert",
  "Its cell of files",
  ...CHOICES.slice(0, -1).map((name) => `Whether the defender's last action was ${name} on it`),
  "Whether it is a server",
  "The share of its zone's policy cells that are set",
  "The phase",
  "5 divided by the number of the defender's hosts",
];
const INPUTS = FEATURES.length;
const [FIRST_ACTION, FIRST_STEADY] = [3, 7];

/**
 * The observation of `flat`, cut into a row for each host, so that all hosts share what is learned.
 * It keeps nothing but its last action: what more it needs, a model with memory must learn to keep.
 */
export function hostCellsEncoder(spec: EnvironmentSpec): Encoder {
  if (!spec.agents.every(({ observation }) => "files" in observation.fields))
    throw new InputError("the host-cells network needs the enterprise arena's wrapper file-info");
  return {
    inputs: INPUTS,
    choices: CHOICES.length,
    truth: hostTruth(spec),
    describe: () => ({
      row: "One of the defender's hosts that is present",
      features: FEATURES,
      choices: CHOICES,
    }),
    forSeat: ({ layout }, observation, mask) => hostCells(layout as Layout, observation, mask),
  };
}

function hostCells(layout: Layout, observation: Values, mask: Uint8Array): SeatEncoder {
  const { files, phase } = layout.fields;
  const hosts = layout.hosts.filter(({ analyse }) => mask[analyse]);
  const features = new Float32Array(hosts.length * INPUTS);
  const actions = Int32Array.from(hosts.flatMap((host) => [...hostActions(host), layout.sleep]));
  let shownPhase = -1;
  let lastAction = -1;

  function writeSteady(): void {
    shownPhase = observation[phase.offset];
    for (const [place, host] of hosts.entries()) {
      const steady = [+host.isServer, isolationOf(host, layout, observation), shownPhase];
      features.set([...steady, 5 / hosts.length], place * INPUTS + FIRST_STEADY);
    }
  }

  return {
    encode(into) {
      if (shownPhase !== observation[phase.offset]) writeSteady();
      for (let place = 0; place < hosts.length; place++) {
        const { processAlert, networkAlert, index } = hosts[place];
        features[place * INPUTS] = observation[processAlert];
        features[place * INPUTS + 1] = observation[networkAlert];
        features[place * INPUTS + 2] = observation[files.offset + index];
      }
      into.addRows(features, actions);
    },
    remember(action) {
      if (lastAction >= 0) features[lastAction] = 0;
      lastAction = -1;
      const choice = action === layout.sleep ? -1 : actions.indexOf(action);
      if (choice < 0) return;
      const place = Math.floor(choice / CHOICES.length);
      lastAction = place * INPUTS + FIRST_ACTION + (choice % CHOICES.length);
      features[lastAction] = 1;
    },
  };
}
