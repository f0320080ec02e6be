import type { Encoder, SeatEncoder } from "@redoubt/sim-core";
import {
  type DecisionRows,
  type EnvironmentSpec,
  InputError,
  type Legend,
  MASKED,
  type Values,
} from "@redoubt/sim-core";
import { type Action, Kind, type Layout } from "../attacker.ts";

/**
 * One row, with a choice for each local vulnerability of a node and for each request: a target, a
 * slot and a profile. They go by name, so a choice means the same whatever was discovered first.
 */
export function perRequestEncoder({ agents }: EnvironmentSpec): Encoder {
  const layout = agents[0].layout as Layout;
  if (layout.variant !== "web")
    throw new InputError("the per-request network needs an attack graph of the web variant");
  const { nodes, local, users } = layout.names;
  const slots = layout.mask.remote.shape[1];
  const inputs = nodes.length * (2 + local.length + slots) + users.length + 1;
  const choices = nodes.length * (local.length + slots * 2 * users.length);
  return {
    inputs,
    stateInputs: inputs,
    choices,
    describe: () => legendOf(layout.names, slots),
    forSeat: (_, observation, mask) => new Requests(layout, observation, mask, inputs, choices),
  };
}

function legendOf({ nodes, local, users }: Layout["names"], slots: number): Legend {
  const locals = local.map((name) => `local ${name}`);
  const remotes = Array.from({ length: slots }, (_, slot) => `remote slot ${slot}`);
  const profiles = [...users, ...users.map((user) => `${user} from the local network`)];
  const requests = remotes.flatMap((remote) => profiles.map((user) => `${remote} as ${user}`));
  return {
    row: "All that the attacker has found",
    features: [
      ...nodes.flatMap((node) => [
        `Whether ${node} is discovered`,
        `The properties that ${node} is known to have`,
        ...[...locals, ...remotes].map((option) => `The times that ${option} has paid on ${node}`),
      ]),
      ...users.map((user) => `The observation's profileFields for ${user}`),
      "Whether requests can come from the local network",
    ],
    choices: nodes.flatMap((node) => [...locals, ...requests].map((each) => `${each} on ${node}`)),
  };
}

class Requests implements SeatEncoder {
  /** For each node: whether it is discovered, its known properties, and how often each option paid. Then the profiles. */
  private readonly features: Float32Array;
  private readonly offered: Int32Array;
  /** What each offered choice stands for, and the feature that counts its payments. */
  private readonly requests: { action: Action; counter: number }[] = [];
  private last = -1;
  private owned = 0;

  constructor(
    private readonly layout: Layout,
    private readonly observation: Values,
    private readonly mask: Uint8Array,
    inputs: number,
    choices: number,
  ) {
    this.features = new Float32Array(inputs);
    this.offered = new Int32Array(choices);
  }

  observe(tick: number): void {
    const { reward, exploitFailed, owned } = this.layout.fields;
    const hasPaid = tick > 0 && this.observation[reward.offset] > 0;
    if (hasPaid) this.features[this.requests[this.last].counter]++;
    // A failure changes nothing, and most steps are failures.
    if (
      this.observation[exploitFailed.offset] === 0 ||
      this.owned !== this.observation[owned.offset]
    )
      this.survey();
    this.owned = this.observation[owned.offset];
  }

  encode(into: DecisionRows): void {
    const row = into.add(1);
    into.features.set(this.features, row * into.inputs);
    into.actions.set(this.offered, row * into.choices);
  }

  decode(request: number): Action {
    this.last = request;
    return this.requests[request].action;
  }

  private survey(): void {
    const { observation, mask, features, offered, requests } = this;
    const { fields, mask: parts, names } = this.layout;
    const [locals, slots, users, width] = [
      names.local.length,
      parts.remote.shape[1],
      names.users.length,
      names.properties.length,
    ];
    const read = ({ offset }: { offset: number }, index = 0) => observation[offset + index] | 0;
    const offer = (choice: number, counter: number, action: Action) => {
      offered[choice] = requests.push({ action, counter }) - 1;
    };
    offered.fill(MASKED);
    requests.length = 0;

    for (let node = 0; node < read(fields.discovered); node++) {
      const cell = read(fields.nodeNames, node) * (2 + locals + slots);
      const first = read(fields.nodeNames, node) * (locals + slots * 2 * users);
      features[cell] = 1;
      features[cell + 1] = 0;
      for (let property = 0; property < width; property++)
        features[cell + 1] += +(read(fields.properties, node * width + property) === 1);
      for (let name = 0; name < locals; name++)
        if (mask[parts.local.offset + node * locals + name])
          offer(first + name, cell + 2 + name, [Kind.Local, node, 0, name, 0]);

      const sourceAt = read(fields.ownedNodes) === node ? 1 : 0;
      if (sourceAt >= read(fields.owned)) continue;
      for (let slot = 0; slot < slots; slot++) {
        if (!mask[parts.remote.offset + node * slots + slot]) continue;
        for (let profile = 0; profile < 2 * users; profile++) {
          if (!mask[parts.profiles.offset + profile]) continue;
          const user = read(fields.profileNames, profile % users) + (profile >= users ? users : 0);
          const action: Action = [
            Kind.Remote,
            read(fields.ownedNodes, sourceAt),
            node,
            slot,
            profile,
          ];
          offer(first + locals + slot * 2 * users + user, cell + 2 + locals + slot, action);
        }
      }
    }
    const firstUser = features.length - users - 1;
    for (let profile = 0; profile < read(fields.profiles); profile++)
      features[firstUser + read(fields.profileNames, profile)] = read(
        fields.profileFields,
        profile,
      );
    features[firstUser + users] = mask[parts.profiles.offset + users];
  }
}
