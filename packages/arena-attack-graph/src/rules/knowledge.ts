import type { Network, ProfileLeak } from "../scenario/network.ts";

/** A set of indices that remembers the order in which they came. */
export class Findings {
  length = 0;
  readonly items: Int32Array;
  /** One more than each index's place among the items, and 0 for the others. */
  private readonly places: Int32Array;

  constructor(capacity: number) {
    this.items = new Int32Array(capacity);
    this.places = new Int32Array(capacity);
  }

  clear(): void {
    while (this.length > 0) this.places[this.items[--this.length]] = 0;
  }

  has(index: number): boolean {
    return this.places[index] > 0;
  }

  /** -1 if so many have not been found. */
  at(place: number): number {
    return place < this.length ? this.items[place] : -1;
  }

  /** -1 if it has not been found. */
  placeOf(index: number): number {
    return this.places[index] - 1;
  }

  add(index: number): void {
    if (this.has(index)) return;
    this.items[this.length] = index;
    this.places[index] = ++this.length;
  }

  countNew(indices: readonly number[]): number {
    let count = 0;
    for (const index of indices) count += +!this.has(index);
    return count;
  }

  toArray(first = 0): number[] {
    return Array.from(this.items.subarray(first, this.length));
  }
}

export interface Profile {
  id: number;
  roles: readonly number[];
}

const BARE: Profile = { id: -1, roles: [] };

/** What the attacker has learnt in one episode. Re-imaging takes none of it away. */
export class Knowledge {
  readonly nodes: Findings;
  readonly credentials: Findings;
  readonly secrets: Findings;
  readonly users: Findings;
  /** By user. */
  readonly profiles: Profile[];
  hasLocalAddress = false;
  hasFlag = false;
  readonly everOwned: Uint8Array;
  /** For each alternative on each node, the step of its latest use, or 0. */
  readonly usedAt: Int32Array;
  private readonly properties: Uint8Array;
  private readonly width: number;

  constructor({ nodes, credentials, names, histories }: Network) {
    this.nodes = new Findings(nodes.length);
    this.credentials = new Findings(credentials.length);
    this.secrets = new Findings(names.secrets.length);
    this.users = new Findings(names.users.length);
    this.profiles = names.users.map(() => BARE);
    this.everOwned = new Uint8Array(nodes.length);
    this.usedAt = new Int32Array(histories);
    this.width = names.properties.length;
    this.properties = new Uint8Array(nodes.length * this.width);
  }

  reset(): void {
    for (const findings of [this.nodes, this.credentials, this.secrets, this.users])
      findings.clear();
    // The anonymous profile.
    this.users.add(0);
    this.profiles.fill(BARE);
    this.hasLocalAddress = this.hasFlag = false;
    this.everOwned.fill(0);
    this.usedAt.fill(0);
    this.properties.fill(0);
  }

  knows(node: number, property: number): boolean {
    return this.properties[node * this.width + property] === 1;
  }

  learn(node: number, property: number): void {
    this.properties[node * this.width + property] = 1;
  }

  /** The user name, the id and the set of roles count one each. */
  countFields(user: number): number {
    const { id, roles } = this.profiles[user];
    return +this.users.has(user) + +(id >= 0) + +(roles.length > 0);
  }

  countNewFields({ user, id, roles }: ProfileLeak): number {
    const known = this.profiles[user];
    return (
      +!this.users.has(user) +
      +(id >= 0 && known.id < 0) +
      +(roles.length > 0 && known.roles.length === 0)
    );
  }

  learnProfile({ user, id, roles }: ProfileLeak): void {
    const known = this.profiles[user];
    this.users.add(user);
    this.profiles[user] = {
      id: id < 0 ? known.id : id,
      roles: [...new Set([...known.roles, ...roles])],
    };
  }
}
