import type {
  DecisionRows,
  Encoder,
  EnvironmentSpec,
  SeatEncoder,
  Values,
} from "@redoubt/sim-core";
import { fading, growing, InputError, MASKED } from "@redoubt/sim-core";
import { type Action, Kind, type Layout } from "../attacker.ts";
import { LoginAttempts } from "./login-attempts.ts";

/** A node's number in the scenario is shown as two digits, so that any network has the same inputs. */
const DIGITS = [64, 16];
const STATUS = [
  "Whether it is owned",
  "Whether it was owned, and is lost",
  "The steps since then, fading by 16",
  "Whether a cached credential names it, and it is not owned",
  "The connects that went as such a credential says, growing by 2",
  "All the connects to it, growing by 8",
  "The exploits of it that found something, growing by 1",
  "Whether it is the newest owned node",
];

/** So that a step costs the same on any network: the nodes with the latest news, and the others in turn. */
const FRESH_ROWS = 10;
const OTHER_ROWS = 6;

/** What training counts as progress, beside 1 for each node that is owned. */
const WORTH = { discovery: 0.4, credential: 0.4, point: 0.002 };
/** Of one step, so that the prize for winning does not swamp the rest. */
const MOST_POINTS = 100;

/**
 * A row for each discovered node, whose choices are all that can be done to it. A move that was tried
 * is masked, since it would end the same way: so a policy is never stuck, and has only to learn the order.
 */
export function perNodeV2Encoder({ agents }: EnvironmentSpec): Encoder {
  const layout = agents[0].layout as Layout;
  if (layout.variant !== "base")
    throw new InputError("the per-node-v2 network needs an attack graph of the base game");
  const { properties, local, remote, ports } = layout.names;
  const named = (kind: string, names: readonly string[]) => names.map((name) => `${kind} ${name}`);
  const features = [
    ...STATUS,
    ...named("Its cell of the observation's property", properties),
    ...DIGITS.flatMap((base, digit) =>
      Array.from(
        { length: base },
        (_, value) => `Whether digit ${digit} of its nodeNames cell is ${value}`,
      ),
    ),
  ];
  const choices = [
    ...named("local", local),
    ...named("remote", remote),
    ...named("connect on", ports),
    "connect as a cached credential says",
  ];
  const row = `One discovered node with a move left: the ${FRESH_ROWS} with the latest news, and up to ${OTHER_ROWS} others in turn`;
  return {
    inputs: features.length,
    choices: choices.length,
    hasProgress: true,
    describe: () => ({ row, features, choices }),
    forSeat: (_, observation, mask) => new TargetRows(layout, observation, mask, choices.length),
  };
}

interface Target {
  readonly node: number;
  /** For each local and remote vulnerability. */
  readonly wasTried: Uint8Array;
  readonly logins: LoginAttempts;
  finds: number;
  isOwned: boolean;
  lostAt?: number;
}

class TargetRows implements SeatEncoder {
  private readonly targets: Target[] = [];
  /** The same, with the latest news last. */
  private readonly byNews: Target[] = [];
  private readonly offered: Int32Array;
  private readonly firstPort: number;
  private last?: Target;
  private lastChoice = 0;
  private tick = 0;
  private cached = 0;
  private owned = { count: 0, newest: -1 };
  /** Up to `tick`. */
  private points = 0;
  private turn = 0;

  constructor(
    private readonly layout: Layout,
    private readonly observation: Values,
    private readonly mask: Uint8Array,
    private readonly choices: number,
  ) {
    this.firstPort = layout.names.local.length + layout.names.remote.length;
    this.offered = new Int32Array(choices);
  }

  private read(field: keyof Layout["fields"], index = 0): number {
    return this.observation[this.layout.fields[field].offset + index] | 0;
  }

  observe(tick: number): void {
    const { targets, last } = this;
    this.points = this.pointsNow();
    this.tick = tick;
    if (last && this.read("newNodes") + this.read("newCredentials") > 0) last.finds++;
    // A new privilege can meet a precondition that failed.
    if (last && this.read("escalation") > 0 && this.read("reward") > 0) this.reopen(last);
    while (targets.length < this.read("discovered")) {
      const node = targets.length;
      const logins = new LoginAttempts(node, this.layout, this.observation);
      targets.push({
        node,
        wasTried: new Uint8Array(this.firstPort),
        logins,
        finds: 0,
        isOwned: false,
      });
      this.byNews.push(targets[node]);
    }
    for (; this.cached < this.read("credentials"); this.cached++) {
      const target = targets[this.read("credentialNodes", this.cached)];
      target.logins.hints.push(this.cached);
      if (!target.isOwned) this.freshen(target);
    }
    // A defender can take a node in the step that gains another, which is then the newest.
    const count = this.read("owned");
    const newest = this.read("ownedNodes", count - 1);
    if (count === this.owned.count && newest === this.owned.newest) return;
    this.owned = { count, newest };
    for (const target of targets) {
      if (target.isOwned === this.read("privileges", target.node) > 0) continue;
      target.isOwned = !target.isOwned;
      target.lostAt = target.isOwned ? undefined : tick;
      if (!target.isOwned) target.wasTried.fill(0);
      target.logins.forget();
      this.freshen(target);
    }
  }

  progress(): number {
    const finds =
      WORTH.discovery * this.read("discovered") + WORTH.credential * this.read("credentials");
    return this.read("owned") + finds + WORTH.point * this.pointsNow();
  }

  private pointsNow(): number {
    const hasStepped = this.read("step") > this.tick;
    return this.points + (hasStepped ? Math.min(this.read("reward"), MOST_POINTS) : 0);
  }

  encode(into: DecisionRows): void {
    let chosen = this.choose();
    // Only a defender can have changed what the moves do.
    if (chosen.length === 0) {
      for (const target of this.targets) {
        target.wasTried.fill(0);
        target.logins.forget();
      }
      chosen = this.choose();
    }
    const firstRow = into.add(chosen.length);
    for (const [place, target] of chosen.entries()) {
      this.offer(target);
      into.actions.set(this.offered, (firstRow + place) * this.choices);
      this.describe(target, into.features, (firstRow + place) * into.inputs, into.inputs);
    }
  }

  decode(action: number): Action {
    const target = this.targets[Math.floor(action / this.choices)];
    const choice = action % this.choices;
    const locals = this.layout.names.local.length;
    this.last = target;
    this.lastChoice = choice;
    if (choice === this.choices - 1) return target.logins.followHint();
    if (choice >= this.firstPort) return target.logins.tryPort(choice - this.firstPort);
    target.wasTried[choice] = 1;
    return choice < locals
      ? [Kind.Local, target.node, 0, choice, 0]
      : [Kind.Remote, this.owned.newest, target.node, choice - locals, 0];
  }

  private choose(): Target[] {
    const { byNews } = this;
    const chosen: Target[] = [];
    let older = byNews.length;
    while (older > 0 && chosen.length < FRESH_ROWS)
      if (this.offer(byNews[--older])) chosen.push(byNews[older]);
    for (let left = older; left > 0 && chosen.length < FRESH_ROWS + OTHER_ROWS; left--) {
      const target = byNews[this.turn++ % older];
      if (this.offer(target)) chosen.push(target);
    }
    return chosen;
  }

  /** Writes its moves into `offered`, and says whether there is any. */
  private offer({ node, wasTried, logins, isOwned, lostAt }: Target): boolean {
    const { offered, choices, firstPort, mask, cached } = this;
    const { offset, shape } = this.layout.mask.local;
    const sources = this.owned.count;
    let hasAny = false;
    for (let choice = 0; choice < choices; choice++) {
      let isOpen: boolean;
      if (choice < firstPort)
        isOpen =
          wasTried[choice] === 0 &&
          (choice >= shape[1] || mask[offset + node * shape[1] + choice] === 1);
      else if (choice < choices - 1)
        isOpen = !isOwned && logins.onPort[choice - firstPort] < cached * sources;
      // A lost node may be down for a while, so that a right credential fails.
      else if (lostAt !== undefined) isOpen = logins.hints.length > 0;
      else isOpen = !isOwned && logins.asHinted < logins.hints.length * sources;
      offered[choice] = isOpen ? node * choices + choice : MASKED;
      hasAny ||= isOpen;
    }
    return hasAny && sources > 0;
  }

  private describe(target: Target, features: Float32Array, first: number, inputs: number): void {
    const { node, logins, isOwned, lostAt, finds } = target;
    const { properties } = this.layout.fields;
    const width = this.layout.names.properties.length;
    let connects = 0;
    for (const count of logins.onPort) connects += count;
    let cell = first;
    features[cell++] = isOwned ? 1 : 0;
    features[cell++] = lostAt === undefined ? 0 : 1;
    features[cell++] = lostAt === undefined ? 0 : fading(this.tick - lostAt, 16);
    features[cell++] = !isOwned && logins.hints.length > 0 ? 1 : 0;
    features[cell++] = growing(logins.asHinted, 2);
    features[cell++] = growing(connects, 8);
    features[cell++] = growing(finds, 1);
    features[cell++] = node === this.owned.newest ? 1 : 0;
    for (let property = 0; property < width; property++)
      features[cell++] = this.observation[properties.offset + node * width + property];
    features.fill(0, cell, first + inputs);
    const name = this.read("nodeNames", node);
    features[cell + (name % DIGITS[0])] = 1;
    features[cell + DIGITS[0] + (Math.floor(name / DIGITS[0]) % DIGITS[1])] = 1;
  }

  /** Each of its exploits but the last one may be tried again. */
  private reopen(target: Target): void {
    target.wasTried.fill(0)[this.lastChoice] = 1;
  }

  private freshen(target: Target): void {
    this.byNews.push(...this.byNews.splice(this.byNews.lastIndexOf(target), 1));
  }
}
