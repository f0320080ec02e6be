import {
  type DecisionRows,
  type Encoder,
  type EnvironmentSpec,
  growing,
  InputError,
  type Legend,
  MASKED,
  type Random,
  type SeatEncoder,
  type Values,
} from "@redoubt/sim-core";
import { Kind, type Layout } from "../attacker.ts";

/**
 * A row for each owned node. Its choices are CyberBattleSim's abstract actions: a local
 * vulnerability, a remote one, or a port. No size of the network is built in.
 */
export function perNodeEncoder({ agents }: EnvironmentSpec): Encoder {
  const layout = agents[0].layout as Layout;
  if (layout.variant !== "base")
    throw new InputError("the per-node network needs an attack graph of the base game");
  const { properties, local, remote, ports } = layout.names;
  const choices = local.length + remote.length + ports.length;
  if (choices === 0) throw new InputError("the scenario has no vulnerability or port to try");
  const stateInputs = properties.length + choices + 2;
  const inputs = stateInputs + 2 + 3 * choices;
  return {
    inputs,
    stateInputs,
    choices,
    describe: () => legendOf(layout.names),
    forSeat: (_, observation, mask) => new NodeRows(layout, observation, mask),
  };
}

function legendOf({ properties, local, remote, ports }: Layout["names"]): Legend {
  const named = (kind: string, names: readonly string[]) => names.map((name) => `${kind} ${name}`);
  const [locals, remotes] = [named("local", local), named("remote", remote)];
  const choices = [...locals, ...remotes, ...named("connect", ports)];
  return {
    row: "One owned node: the 8 newest, and up to 8 others in turn",
    features: [
      ...named("Its cell of the observation's property", properties),
      "Whether it is the newest owned node",
      "Whether a discovered node is not owned",
      ...locals.map((choice) => `Whether ${choice} was tried on it`),
      ...remotes.map((choice) => `Whether ${choice} has paid anywhere`),
      ...named("Whether a node that is not owned has a cached credential for", ports),
      "The nodes discovered after it, up to 3, divided by 3",
      "The discovered nodes that are not owned, up to 3, divided by 3",
      ...choices.flatMap((choice) => [
        `Whether ${choice} has paid on it`,
        `2x / (3 + x), where ${choice} has missed x times on it since anything paid`,
        `The times that ${choice} has paid anywhere, up to 3, divided by 3`,
      ]),
    ],
    choices,
  };
}

/** So that a step costs the same on any network: the newest nodes, and the others in turn. */
const NEWEST_ROWS = 8;
const OLDER_ROWS = 8;

/** Capped, so that a larger network shows a policy nothing that it has not met. */
const upToThree = (count: number) => Math.min(count, 3) / 3;

class NodeRows implements SeatEncoder {
  private readonly locals: number;
  private readonly firstPort: number;
  private readonly choices: number;
  // For each choice on each node: whether it was tried, whether it paid, and how often it has not since anything did.
  private readonly wasTried: Uint8Array;
  private readonly hasPaid: Uint8Array;
  private readonly misses = new Map<number, number>();
  /** For each choice, on all nodes together. */
  private readonly payments: Int32Array;
  /** The cached credentials whose node is not owned: all of them, and by port. */
  private useful: number[] = [];
  private usefulByPort: number[][];
  private last = -1;
  private tick = 0;
  /** What `useful` was made from. */
  private surveyed = { count: 0, newest: 0, cached: 0 };

  constructor(
    private readonly layout: Layout,
    private readonly observation: Values,
    private readonly mask: Uint8Array,
  ) {
    const { nodes, local, remote, ports } = layout.names;
    this.locals = local.length;
    this.firstPort = local.length + remote.length;
    this.choices = this.firstPort + ports.length;
    this.wasTried = new Uint8Array(nodes.length * this.choices);
    this.hasPaid = new Uint8Array(this.wasTried.length);
    this.payments = new Int32Array(this.choices);
    this.usefulByPort = ports.map(() => []);
  }

  observe(tick: number): void {
    const { observation, last } = this;
    const { reward, credentials, owned, ownedNodes } = this.layout.fields;
    this.tick = tick;
    if (last >= 0) {
      this.wasTried[last] = 1;
      if (observation[reward.offset] > 0) {
        this.hasPaid[last] = 1;
        this.payments[last % this.choices]++;
        this.misses.clear();
      } else this.misses.set(last, (this.misses.get(last) ?? 0) + 1);
    }
    // A defender can take a node in the step that gains another, which is then the newest.
    const count = observation[owned.offset];
    const newest = observation[ownedNodes.offset + count - 1];
    const cached = observation[credentials.offset];
    const { surveyed } = this;
    if (count === surveyed.count && newest === surveyed.newest && cached === surveyed.cached)
      return;
    this.surveyed = { count, newest, cached };
    this.surveyCredentials();
  }

  private surveyCredentials(): void {
    const { observation } = this;
    const { credentials, credentialNodes, credentialPorts, privileges } = this.layout.fields;
    this.useful.length = 0;
    for (const list of this.usefulByPort) list.length = 0;
    for (let credential = 0; credential < observation[credentials.offset]; credential++) {
      if (observation[privileges.offset + observation[credentialNodes.offset + credential]] > 0)
        continue;
      this.useful.push(credential);
      this.usefulByPort[observation[credentialPorts.offset + credential]].push(credential);
    }
  }

  encode(into: DecisionRows): void {
    const { observation, layout, locals, firstPort, choices, payments } = this;
    const { fields } = layout;
    const owned = observation[fields.owned.offset];
    const discovered = observation[fields.discovered.offset];
    const width = layout.names.properties.length;
    const rows = Math.min(owned, OLDER_ROWS + NEWEST_ROWS);
    const firstRow = into.add(rows);
    const { features, actions } = into;

    for (let row = 0; row < rows; row++) {
      const place =
        rows < owned && row < OLDER_ROWS
          ? (this.tick * OLDER_ROWS + row) % (owned - NEWEST_ROWS)
          : owned - rows + row;
      const node = observation[fields.ownedNodes.offset + place] | 0;
      const first = node * choices;
      let cell = (firstRow + row) * into.inputs;
      // A table's state.
      for (let property = 0; property < width; property++)
        features[cell++] = observation[fields.properties.offset + node * width + property];
      features[cell++] = +(row === rows - 1);
      features[cell++] = +(discovered > owned);
      for (let choice = 0; choice < locals; choice++)
        features[cell++] = this.wasTried[first + choice];
      for (let choice = locals; choice < firstPort; choice++)
        features[cell++] = +(payments[choice] > 0);
      for (const list of this.usefulByPort) features[cell++] = +(list.length > 0);
      // What a network gets besides.
      features[cell++] = upToThree(discovered - 1 - node);
      features[cell++] = upToThree(discovered - owned);
      for (let choice = 0; choice < choices; choice++) {
        const action = first + choice;
        features[cell++] = this.hasPaid[action];
        features[cell++] = this.wasTried[action] && 2 * growing(this.misses.get(action) ?? 0, 3);
        features[cell++] = upToThree(payments[choice]);
        const isUsable =
          choice < locals
            ? this.mask[layout.mask.local.offset + node * locals + choice] === 1
            : choice < firstPort || this.useful.length > 0;
        actions[(firstRow + row) * choices + choice] = isUsable ? action : MASKED;
      }
    }
  }

  /** A remote vulnerability gets a random target, and a port a random credential, for that port if there is one. */
  decode(action: number, random: Random): number[] {
    const { observation, locals, firstPort } = this;
    const { discovered, credentialNodes } = this.layout.fields;
    const source = Math.floor(action / this.choices);
    const choice = action % this.choices;
    this.last = action;
    if (choice < locals) return [Kind.Local, source, 0, choice, 0];
    if (choice < firstPort) {
      const count = observation[discovered.offset];
      return [
        Kind.Remote,
        source,
        (source + 1 + random.below(count - 1)) % count,
        choice - locals,
        0,
      ];
    }
    const port = choice - firstPort;
    const credential = random.pick(
      this.usefulByPort[port].length > 0 ? this.usefulByPort[port] : this.useful,
    );
    return [
      Kind.Connect,
      source,
      observation[credentialNodes.offset + credential],
      port,
      credential,
    ];
  }
}
