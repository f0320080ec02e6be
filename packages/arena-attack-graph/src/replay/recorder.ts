import { type Action, Kind } from "../attacker.ts";
import { describeAction, describeCredential, describeProfile } from "../naming.ts";
import type { Engine } from "../rules/engine.ts";
import { CAUSE_TITLES, Cause } from "../rules/prices.ts";
import { SUCCESS } from "../rules/turn.ts";
import { EDGE_KINDS, type Edge, type Frame, type NodeState, type Recording } from "./recording.ts";
import { PRIVILEGES, rounded, signed } from "./story.ts";

/** Steps an engine, and writes down what each step did. Replays and `redoubt play` both read it. */
export class StepRecorder {
  recording: Recording = { nodes: [], frames: [], ending: null };
  private states: NodeState[] = [];
  private readonly strengths = new Map<string, number>();

  constructor(private readonly engine: Engine) {}

  /** Call after the engine's reset. */
  begin(): void {
    this.recording = { nodes: [], frames: [], ending: null };
    this.states = [];
    this.strengths.clear();
    this.write("the start", {});
  }

  step(action: Action, title = describeAction(this.engine, action)): Frame {
    const { engine } = this;
    const { knowledge, ledger, turn } = engine;
    const totals = ledger.totals.slice();
    const cached = knowledge.credentials.length;
    const profiles = this.profiles();
    const hadLocalAddress = knowledge.hasLocalAddress;
    const defences: string[] = [];
    engine.machines.journal = defences;
    engine.step(...action);

    const terms = CAUSE_TITLES.flatMap((cause, index) => {
      const points = rounded(ledger.totals[index] - totals[index]);
      return points !== 0 || index === turn.verdict ? `${signed(points)} ${cause}` : [];
    });
    if (turn.hasConnected && turn.verdict === SUCCESS && engine.raw === 0)
      terms.unshift("0 no value left to pay");
    const outcome = turn.verdict === SUCCESS ? turn.shown?.outcome : undefined;
    const gains = [
      ...knowledge.credentials
        .toArray(cached)
        .map((each) => `cached ${describeCredential(engine, each)}`),
      ...this.profiles().flatMap((each) =>
        profiles.includes(each) ? [] : `learnt the profile ${each}`,
      ),
      ...(knowledge.hasLocalAddress && !hadLocalAddress ? ["unlocked the local address"] : []),
      ...(outcome?.isCustomerData ? [outcome.isFlag ? "took the flag" : "took customer data"] : []),
      ...(outcome?.isTrap ? ["it was a trap"] : []),
    ];
    return this.write(title, {
      terms,
      gains,
      defences,
      edges: this.newEdges(action[0]),
    });
  }

  private profiles(): string[] {
    return this.engine.knowledge.users.toArray().map((user) => describeProfile(this.engine, user));
  }

  private newEdges(kind: number): Edge[] {
    const { turn, knowledge } = this.engine;
    if (turn.verdict !== SUCCESS && turn.verdict !== Cause.repeat) return [];
    const candidates = (turn.shown?.outcome.nodes ?? []).map((leaked) => [turn.target, leaked, 0]);
    if (kind !== Kind.Local)
      candidates.push([turn.source, turn.target, kind === Kind.Remote ? 1 : 2]);
    return candidates.flatMap(([from, to, strength]) => {
      if (from === to || strength <= (this.strengths.get(`${from} ${to}`) ?? -1)) return [];
      this.strengths.set(`${from} ${to}`, strength);
      return {
        from: knowledge.nodes.placeOf(from),
        to: knowledge.nodes.placeOf(to),
        kind: EDGE_KINDS[strength],
      };
    });
  }

  private write(action: string, told: Partial<Frame>): Frame {
    const { engine, recording } = this;
    const { knowledge, network, turn, raw, reward, score } = engine;
    const placeOf = (node: number) => (node < 0 ? null : knowledge.nodes.placeOf(node));
    const { nodes, news } = this.changedNodes(placeOf(turn.target));
    const frame: Frame = {
      ...{ action, source: placeOf(turn.source), target: placeOf(turn.target), raw, reward, score },
      ...{ terms: [], defences: [], edges: [], ...told },
      gains: [...news, ...(told.gains ?? [])],
      trigger: network.names.detectionPoints[turn.detectionPoint] ?? null,
      availability: engine.machines.availability,
      nodes,
    };
    recording.frames.push(frame);
    recording.ending = engine.ending;
    return frame;
  }

  private changedNodes(parent: number | null): { nodes: NodeState[]; news: string[] } {
    const { knowledge, machines, network } = this.engine;
    const nodes: NodeState[] = [];
    const news: string[] = [];
    const touched = new Set([...knowledge.nodes.toArray(this.states.length), ...machines.changed]);
    for (const node of touched) {
      if (!knowledge.nodes.has(node)) continue;
      const place = knowledge.nodes.placeOf(node);
      const before: NodeState | undefined = this.states[place];
      const isRunning = machines.isRunning(node);
      const { name, value } = network.nodes[node];
      const privilege = machines.privileges[node];
      const properties = network.names.properties.filter((_, property) =>
        knowledge.knows(node, property),
      );
      const learnt = properties.filter((property) => !before?.properties.includes(property));
      if (before === undefined) this.recording.nodes.push({ name, value, parent });
      if (before === undefined && privilege === 0) news.push(`discovered ${name}`);
      else if (privilege !== (before?.privilege ?? 0))
        news.push(`${name} is ${privilege > 0 ? PRIVILEGES[privilege] : "lost"}`);
      if (learnt.length > 0 && (before === undefined || place === parent))
        news.push(`${name} has ${learnt.join(", ")}`);
      this.states[place] = { node: place, privilege, isRunning, properties };
      nodes.push(this.states[place]);
    }
    return { nodes, news };
  }
}
