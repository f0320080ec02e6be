import type { Failure } from "../failure.ts";
import { type Limits, MAX_PROCESSES, WALL_CLOCK_FACTOR } from "../limits.ts";
import { usageOf } from "./process-usage.ts";

const POLL_SECONDS = 0.05;

/** A stretch of time, measured from the first look that falls inside it. */
class Span {
  private cpuAtStart: number | undefined;
  private looks = 0;

  constructor(
    private readonly what: string,
    private readonly seconds: number,
  ) {}

  /** Looks are counted in place of clock time, so that suspending the machine fails nobody. */
  check(cpuSeconds: number, isAwaited: boolean): Failure | undefined {
    this.cpuAtStart ??= cpuSeconds;
    if (cpuSeconds - this.cpuAtStart > this.seconds) {
      return {
        status: "timeout",
        message: `it used over ${this.seconds} s of CPU time ${this.what}`,
      };
    }
    const wallSeconds = +(this.seconds * WALL_CLOCK_FACTOR).toFixed(3);
    if (!isAwaited || this.looks++ * POLL_SECONDS <= wallSeconds) return undefined;
    return { status: "timeout", message: `it took over ${wallSeconds} s ${this.what}` };
  }
}

export function memoryFailure({ memoryMb }: Limits): Failure {
  return { status: "memory", message: `it used over ${memoryMb} MB of memory` };
}

/** Looks at a submission's processes from outside, many times a second, while they play a chunk. */
export class Watchdog {
  /** False once it has answered: the time that its opponent then takes is not held against it. */
  isAwaited = true;
  private readonly timer: NodeJS.Timeout;
  private chunk: Span | null = null;
  private answer: Span | null = null;
  private isLooking = false;

  constructor(
    private readonly pids: readonly number[],
    private readonly limits: Limits,
    private readonly onBreach: (failure: Failure) => void,
    private readonly isConfined = false,
  ) {
    this.timer = setInterval(() => this.look(), POLL_SECONDS * 1000);
  }

  beginChunk(): void {
    this.isAwaited = true;
    this.chunk = null;
    this.answer = new Span("to start", this.limits.startupSeconds * this.pids.length);
  }

  beginTick(): void {
    this.isAwaited = true;
    this.chunk ??= new Span("on one chunk of episodes", this.limits.cpuSeconds);
    this.answer = new Span("on one tick", this.limits.tickSeconds);
  }

  rest(): void {
    this.chunk = this.answer = null;
  }

  stop(): void {
    this.rest();
    clearInterval(this.timer);
  }

  private async look(): Promise<void> {
    if (this.answer === null || this.isLooking) return;
    const { answer, chunk } = this;
    this.isLooking = true;
    const usages = await Promise.all(this.pids.map((pid) => usageOf(pid, this.isConfined)));
    this.isLooking = false;
    if (this.answer === null) return;

    const cpuSeconds = usages.reduce((sum, usage) => sum + usage.cpuSeconds, 0);
    let breach = answer === this.answer ? answer.check(cpuSeconds, this.isAwaited) : undefined;
    if (chunk === this.chunk) breach ??= chunk?.check(cpuSeconds, this.isAwaited);
    if (usages.some(({ memoryMb }) => memoryMb > this.limits.memoryMb))
      breach = memoryFailure(this.limits);
    if (usages.some(({ processes }) => processes > MAX_PROCESSES)) {
      breach = { status: "error", message: `it started over ${MAX_PROCESSES} processes` };
    }
    if (breach) this.onBreach(breach);
  }
}
