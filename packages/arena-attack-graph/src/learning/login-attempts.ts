import type { Values } from "@redoubt/sim-core";
import { type Action, Kind, type Layout } from "../attacker.ts";

/** The connects that an attacker has tried on one node, and which to try next. None is tried twice. */
export class LoginAttempts {
  /** The cached credentials that name this node. */
  readonly hints: number[] = [];
  /** How many were made as a credential says, and how many on each port. */
  asHinted = 0;
  readonly onPort: Int32Array;
  /** For each credential and port, the sources. */
  private readonly tried = new Map<number, Set<number>>();

  constructor(
    private readonly node: number,
    private readonly layout: Layout,
    private readonly observation: Values,
  ) {
    this.onPort = new Int32Array(layout.names.ports.length);
  }

  forget(): void {
    this.tried.clear();
    this.onPort.fill(0);
    this.asHinted = 0;
  }

  /** With one of its own credentials, on the port that it names. */
  followHint(): Action {
    const { credentialPorts } = this.layout.fields;
    const portOf = (credential: number) => this.observation[credentialPorts.offset + credential];
    const credential = leastOf(this.hints, (each) => this.sourcesOf(each, portOf(each)).size);
    this.asHinted++;
    return this.attempt(credential, portOf(credential));
  }

  /** Its own credentials come first, from every source, and then the others, since secrets are reused. */
  tryPort(port: number): Action {
    const { credentials, owned } = this.layout.fields;
    const triesOf = (credential: number) => this.sourcesOf(credential, port).size;
    const own = this.hints.filter((each) => triesOf(each) < this.observation[owned.offset]);
    const cached = this.observation[credentials.offset];
    const all = () => Array.from({ length: cached }, (_, place) => cached - 1 - place);
    return this.attempt(leastOf(own.length > 0 ? own : all(), triesOf), port);
  }

  /** From the newest source that has not tried it, since a firewall may have stopped the others. */
  private attempt(credential: number, port: number): Action {
    const { owned, ownedNodes } = this.layout.fields;
    const sources = this.sourcesOf(credential, port);
    let cell = ownedNodes.offset + this.observation[owned.offset] - 1;
    while (cell > ownedNodes.offset && sources.has(this.observation[cell])) cell--;
    const source = this.observation[cell];
    this.tried.set(credential * this.onPort.length + port, new Set([...sources, source]));
    this.onPort[port]++;
    return [Kind.Connect, source, this.node, port, credential];
  }

  private sourcesOf(credential: number, port: number): ReadonlySet<number> {
    return this.tried.get(credential * this.onPort.length + port) ?? NONE;
  }
}

const NONE = new Set<number>();

const leastOf = (items: readonly number[], measure: (item: number) => number) =>
  items.reduce((least, item) => (measure(item) < measure(least) ? item : least));
