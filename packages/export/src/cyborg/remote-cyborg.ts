import type { Layout, OtherSimulator, PlayedTick } from "@redoubt/arena-enterprise";
import { type AgentBuffers, type AgentSpec, type Batch, InputError } from "@redoubt/sim-core";
import { contentsOf, type InitialState, type RawObservation, reportOf } from "./raw-observation.ts";

/** Requests and their answers, by turns. `receive` waits, and gives null once the other end is gone. */
export interface Link {
  receive(): unknown;
  send(answer: object): void;
}

/** What CybORG shows after a reset, or after a step. The answer is each defender's turn. */
type Request =
  | { initialState: InitialState }
  | (Pick<PlayedTick, "phase" | "blocks"> & { observations: RawObservation[] });

/** The CybORG that an exported submission.py has wrapped. Its next reset is what ends an episode. */
export class RemoteCyborg implements OtherSimulator {
  private request: Request | null = null;

  constructor(private readonly link: Link) {}

  get isThere(): boolean {
    return this.request !== null;
  }

  /** Answers the last request, and waits for the next. */
  answer(answer: object): Request | null {
    this.link.send(answer);
    this.request = this.link.receive() as Request | null;
    return this.request;
  }

  beginEpisode() {
    const { request } = this;
    if (request === null || !("initialState" in request))
      throw new InputError("the environment must be reset before its first step");
    return (zone: string) => contentsOf(request.initialState, zone);
  }

  playTick({ spec, agents }: Batch): PlayedTick | null {
    const turns = agents.map((buffers, agent) => turnOf(spec.agents[agent], buffers));
    const request = this.answer({ turns });
    if (request === null || "initialState" in request) return null;
    const { phase, blocks, observations } = request;
    return { phase, blocks, reports: observations.map(reportOf) };
  }
}

/** What a defender saw, and what it chose, as the kind and the arguments of one of CybORG's actions. */
function turnOf({ name, layout }: AgentSpec, buffers: AgentBuffers) {
  const { observations, masks, actions, messages } = buffers;
  const { actions: layouts, sleep } = layout as Layout;
  const { kind, target, zone } = layouts[masks[actions[0]] ? actions[0] : sleep];
  const aim =
    kind === "allow" || kind === "block"
      ? { from_subnet: target, to_subnet: zone }
      : target && { hostname: target };
  return {
    observation: (observations as Uint8Array).toHex(),
    kind,
    arguments: kind === "sleep" ? {} : { session: 0, agent: name, ...aim },
    message: messages[0],
  };
}
