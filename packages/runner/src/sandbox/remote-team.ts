import {
  type Batch,
  bytesOf,
  type Changes,
  checkIndex,
  findStrayCell,
  firstRows,
  messageOf,
} from "@redoubt/sim-core";
import type { Files } from "../bundle/files.ts";
import type { Failure } from "../failure.ts";
import { type Limits, MAX_LOG_CHARACTERS } from "../limits.ts";
import { type ScoredTeam, TeamFailure } from "../play/scored-team.ts";
import { areShorter, packChanges } from "../protocol/changes.ts";
import {
  type FailureReport,
  Frame,
  jsonFrame,
  Packet,
  PROTOCOL_VERSION,
} from "../protocol/frames.ts";
import { type ChunkPackets, chunkPackets, packReports } from "../protocol/packets.ts";
import { AgentProcess } from "./agent-process.ts";
import type { Launch } from "./launch.ts";
import { memoryFailure, Watchdog } from "./watchdog.ts";

/** How long an interrupted process gets to say where it was. */
const REPORT_MILLISECONDS = 500;

export interface SandboxedProgram {
  launch: Launch;
  /** For a challenge submission: one process plays every agent, and one episode after another. */
  playsInTurn?: boolean;
  /** For a module: its script, and the files that it may read. */
  module?: { code: Uint8Array; files: Files };
}

interface Member {
  process: AgentProcess;
  /** The agents that it plays. */
  seats: number[];
  packets?: ChunkPackets;
}

/** A submission's agents in child processes: one for a module, and one for each agent for a command. */
export class RemoteTeam implements ScoredTeam {
  /** A module can be run afresh in the same process. Nothing but a new process resets a program. */
  readonly isReusable: boolean;
  private readonly playsInTurn: boolean;
  private readonly members: Member[];
  private readonly watchdog: Watchdog;
  private readonly changes: Changes | undefined;
  private log = "";
  private outputBytes = 0;
  private tick: number | null = null;
  private waiting: { replies: number; resolve(): void; reject(error: Error): void } | null = null;
  /** A limit that has been passed, while we wait to hear where. */
  private breach: { failure: Failure; timer: NodeJS.Timeout } | null = null;
  private error: Error | null = null;

  constructor(
    private readonly batch: Batch,
    { launch, module, playsInTurn = false }: SandboxedProgram,
    private readonly limits: Limits,
  ) {
    this.isReusable = module !== undefined;
    this.playsInTurn = playsInTurn;
    const readsChanges = module !== undefined || batch.spec.agents[0].observation.isSparse;
    this.changes = readsChanges ? batch.changes : undefined;
    const everyone = batch.agents.map((_, seat) => seat);
    this.members = (module || playsInTurn ? [everyone] : everyone.map((seat) => [seat])).map(
      (seats) => this.start(launch, seats),
    );
    const pids = this.members.flatMap(({ process }) => process.pid ?? []);
    this.watchdog = new Watchdog(
      pids,
      limits,
      (failure) => this.interrupt(failure),
      launch.kind === "confined",
    );
    if (module) {
      const [{ process }] = this.members;
      process.send(new Packet(Frame.Module, [module.code]).pack());
      for (const [name, bytes] of module.files) {
        process.send(new Packet(Frame.File, [Buffer.from(`${name}\0`), bytesOf(bytes)]).pack());
      }
    }
  }

  begin(count: number, words: Int32Array[]): Promise<void> {
    const { spec, agents, live } = this.batch;
    const isSameChunk = this.playsInTurn && this.tick !== null;
    if (!isSameChunk) this.watchdog.beginChunk();
    this.tick = null;
    for (const member of this.members) {
      member.packets = chunkPackets(
        member.seats.map((seat) => spec.agents[seat]),
        member.seats.map((seat) => firstRows(spec.agents[seat], agents[seat], count)),
        member.seats.map((seat) => words[seat]),
        live.subarray(0, count),
      );
      member.process.ask(member.packets.begin.pack(), Frame.Ready, 0);
    }
    return this.replies();
  }

  act(tick: number): Promise<void> {
    this.tick = tick;
    this.watchdog.beginTick();
    const { changes } = this;
    const { agents } = this.batch;
    for (const { process, seats, packets } of this.members) {
      if (agents[seats[0]].reports) process.send(packReports(seats.map((seat) => agents[seat])));
      const { observe, actions } = packets as ChunkPackets;
      const isShort = changes && tick > 0 && areShorter(changes, observe.payloadBytes);
      process.ask(
        isShort ? packChanges(changes, this.batch.live) : observe.pack(),
        Frame.Actions,
        actions.payloadBytes,
      );
    }
    return this.replies();
  }

  takeLog(): string {
    const { log } = this;
    this.watchdog.rest();
    this.log = "";
    this.outputBytes = 0;
    return log;
  }

  async close(): Promise<void> {
    this.watchdog.stop();
    clearTimeout(this.breach?.timer);
    this.error ??= new Error("the team is closed");
    await Promise.all(this.members.map(({ process }) => process.kill()));
  }

  private start(launch: Launch, seats: number[]): Member {
    const { agents, maxSteps } = this.batch.spec;
    const agent = seats.length === 1 ? agents[seats[0]].name : undefined;
    const process = new AgentProcess(launch, this.limits.outputKb * 1024, {
      reply: (payload) => this.takeReply(member, payload),
      output: (text) => this.takeOutput(text),
      flood: () => this.interrupt(this.floodFailure()),
      failure: (report) => this.fail({ ...report, agent: agent ?? report.agent }),
      fault: (error) => (this.breach ? this.fail({ message: "" }) : this.end(error)),
    });
    const member = { process, seats };
    process.send(
      jsonFrame(Frame.Hello, {
        protocol: PROTOCOL_VERSION,
        maxSteps,
        size: this.batch.size,
        agents: seats.map((seat) => agents[seat]),
      }),
    );
    return member;
  }

  private replies(): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.error) reject(this.error);
      else this.waiting = { replies: this.members.length, resolve, reject };
    });
  }

  private takeReply({ seats, packets }: Member, payload: Buffer): void {
    if (this.tick !== null) {
      packets?.actions.unpack(payload);
      // The host of modules has checked each action as it was returned.
      if (!this.isReusable) for (const seat of seats) this.checkActions(seat);
    }
    if (this.breach !== null || !this.waiting || --this.waiting.replies > 0) return;
    this.watchdog.isAwaited = false;
    this.waiting.resolve();
  }

  private checkActions(seat: number): void {
    const { name, action } = this.batch.spec.agents[seat];
    const { live, agents } = this.batch;
    const { actions } = agents[seat];
    const { sizes } = action;
    const cell = findStrayCell(sizes, actions, live);
    if (cell < 0) return;
    const slot = Math.floor(cell / sizes.length);
    try {
      checkIndex("action", actions[cell], sizes[cell % sizes.length]);
    } catch (error) {
      this.fail({ message: messageOf(error), agent: name, slot });
    }
  }

  private takeOutput(text: string): void {
    this.log += text.slice(0, Math.max(0, MAX_LOG_CHARACTERS - this.log.length));
    this.outputBytes += Buffer.byteLength(text);
    if (this.outputBytes > this.limits.outputKb * 1024) this.interrupt(this.floodFailure());
  }

  private floodFailure(): Failure {
    return {
      status: "error",
      message: `it printed over ${this.limits.outputKb} KB in one chunk of episodes`,
    };
  }

  private interrupt(failure: Failure): void {
    if (this.breach || this.error) return;
    this.breach = {
      failure,
      timer: setTimeout(() => this.fail({ message: "" }), REPORT_MILLISECONDS),
    };
    for (const { process } of this.members) if (process.isAwaited) process.interrupt();
  }

  private fail({ message, ...report }: FailureReport): void {
    const failure: Failure = report.isOutOfMemory
      ? memoryFailure(this.limits)
      : (this.breach?.failure ?? { status: "error", message });
    this.end(new TeamFailure(failure, report, this.tick));
  }

  private end(error: Error): void {
    this.error ??= error;
    this.waiting?.reject(this.error);
  }
}
