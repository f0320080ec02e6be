import type { ChildProcess } from "node:child_process";
import type { Duplex, Readable } from "node:stream";
import { type FailureReport, Frame, FrameReader } from "../protocol/frames.ts";
import { cleanUpOnDeath } from "./clean-up.ts";
import type { Launch } from "./launch.ts";
import { processTree } from "./process-usage.ts";
import { isInterruption, killGroup, sendSignal } from "./signals.ts";
import { spawnAgent } from "./spawn.ts";

const MAX_REPORT_BYTES = 2 ** 20;
const V8_OUT_OF_MEMORY =
  /out of memory|Fatal JavaScript invalid size|invalid (array length|table size)/i;

export interface ProcessListener {
  /** The awaited frame has come. */
  reply(payload: Buffer): void;
  output(text: string): void;
  /** More output is on its way than any limit allows. */
  flood(): void;
  /** The submission has failed. */
  failure(report: FailureReport): void;
  /** The process has gone through no fault of the submission. */
  fault(error: Error): void;
}

/** One child process that speaks the agent protocol on descriptor 3, which leaves it free to print. */
export class AgentProcess {
  readonly closed: Promise<void>;
  private readonly child: ChildProcess;
  private readonly channel: Duplex;
  private readonly reader = new FrameReader();
  private awaited: { type: Frame; length: number } | null = null;
  private isListening = true;
  private hasExited = false;
  private hasSpoken = false;
  private errorTail = "";

  constructor(
    private readonly launch: Launch,
    private readonly maxOutputBytes: number,
    private readonly listener: ProcessListener,
  ) {
    const child = spawnAgent(launch);
    this.child = child;
    const revoke =
      child.pid === undefined
        ? () => {}
        : cleanUpOnDeath('kill -s KILL -- "-$0"', String(child.pid));

    this.channel = child.stdio[3] as Duplex;
    this.channel.on("error", () => {}); // Its end is reported by `close`.
    this.channel.on("data", (bytes: Buffer) => this.read(bytes));
    for (const stream of [child.stdout, child.stderr] as Readable[]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        if (stream === child.stderr) this.errorTail = (this.errorTail + text).slice(-4000);
        if (launch.kind !== "module") listener.output(text);
      });
    }
    child.on("error", (error) => {
      if (launch.kind === "trusted")
        this.fail({ message: `its command cannot start: ${error.message}` });
      else this.fault(error.message);
    });
    child.on("exit", () => {
      this.killGroup();
      this.hasExited = true;
      revoke();
    });
    this.closed = new Promise((resolve) => {
      child.on("close", (code, signal) => {
        this.explainExit(code, signal);
        resolve();
      });
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  send(frame: Buffer): void {
    this.channel.write(frame);
  }

  /** Sends a frame, and names the reply that must come. */
  ask(frame: Buffer, type: Frame, length: number): void {
    this.awaited = { type, length };
    this.send(frame);
  }

  get isAwaited(): boolean {
    return this.awaited !== null;
  }

  /** Asks it to report where it is, and stop. */
  interrupt(): void {
    if (this.pid === undefined || this.hasExited) return;
    // bubblewrap would end the program before it could answer.
    for (const pid of this.launch.kind === "confined" ? processTree(this.pid).slice(1) : [this.pid])
      sendSignal(pid, "SIGINT");
  }

  /** Ends it, and resolves when its output has all been read. */
  async kill(): Promise<void> {
    this.isListening = false;
    this.killGroup();
    // A trusted program may have left the group and kept its pipes open.
    const timer = setTimeout(() => {
      for (const stream of this.child.stdio) stream?.destroy();
    }, 1000);
    await this.closed;
    clearTimeout(timer);
  }

  private killGroup(): void {
    if (!this.hasExited) killGroup(this.pid);
  }

  private read(bytes: Buffer): void {
    if (!this.isListening) return;
    this.hasSpoken = true;
    this.reader.add(bytes);
    for (
      let header = this.reader.peek();
      header !== null && this.isListening;
      header = this.reader.peek()
    ) {
      const { type, length } = header;
      if (type === Frame.Log && length > this.maxOutputBytes) {
        this.isListening = false;
        this.listener.flood();
        return;
      }
      const isReply = type === this.awaited?.type && length === this.awaited.length;
      if (
        !isReply &&
        type !== Frame.Log &&
        !(type === Frame.Failure && length <= MAX_REPORT_BYTES)
      ) {
        this.fail({
          message: "what it wrote to descriptor 3 is not in the agent protocol",
        });
        return;
      }
      const frame = this.reader.next();
      if (frame === null) return;
      if (isReply) {
        this.awaited = null;
        this.listener.reply(frame.payload);
      } else if (type === Frame.Log) this.listener.output(frame.payload.toString());
      else this.fail(parseReport(frame.payload));
    }
  }

  private explainExit(code: number | null, signal: NodeJS.Signals | null): void {
    const how = signal ? `was ended by ${signal}` : `exited with status ${code}`;
    const lastLine = this.errorTail.trim().split("\n").at(-1)?.slice(-300);
    const { kind } = this.launch;
    // Only a trusted program can signal the process that we started.
    const isInterrupted = kind !== "trusted" && isInterruption(signal);
    if (kind === "module" && V8_OUT_OF_MEMORY.test(this.errorTail))
      this.fail({ message: "", isOutOfMemory: true });
    else if (isInterrupted) this.fault(how);
    else if (kind !== "module")
      this.fail({ message: `it ${how}${lastLine ? `: ${lastLine}` : ""}` });
    // The host of modules speaks before it runs any of the bundle's code.
    else if (this.hasSpoken) this.fail({ message: `it broke its sandbox, which ${how}` });
    else this.fault(`${how} ${this.errorTail}`.trim());
  }

  private fail(report: FailureReport): void {
    if (this.isListening) this.listener.failure(report);
    this.isListening = false;
  }

  private fault(cause: string): void {
    if (this.isListening)
      this.listener.fault(new Error(`the run was interrupted: its sandbox ${cause}`));
    this.isListening = false;
  }
}

/** The report comes from the submission, so nothing in it is taken on trust. */
function parseReport(payload: Buffer): FailureReport {
  try {
    const { message, agent, slot, at, stack, isOutOfMemory } = JSON.parse(payload.toString());
    const text = (value: unknown, length: number) =>
      typeof value === "string" ? value.slice(0, length) : undefined;
    return {
      message: text(message, 1000) ?? "it failed",
      agent: text(agent, 100),
      slot: Number.isInteger(slot) ? slot : undefined,
      at: text(at, 300),
      stack: text(stack, 10_000),
      isOutOfMemory: isOutOfMemory === true,
    };
  } catch {
    return { message: "it failed, and its report is not JSON" };
  }
}
