import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { availableParallelism } from "node:os";
import { installedPath } from "@redoubt/sim-core";
import type { Bundle } from "../bundle/bundle.ts";
import { SubmissionError } from "../failure.ts";
import { DEFAULT_LIMITS, type Limits } from "../limits.ts";
import { moduleLaunch } from "../sandbox/launch.ts";
import { usageOf } from "../sandbox/process-usage.ts";
import { isInterruption, killGroup, OWN_GROUP } from "../sandbox/signals.ts";
import { spawnSpare } from "../sandbox/spawn.ts";
import { Watchdog } from "../sandbox/watchdog.ts";
import type { Answer } from "./builder-process.ts";
import type { CompiledModule } from "./compile.ts";
import { sourcesOf } from "./sources.ts";

/** A process that has grown past this is not used again, lest it count against the next bundle. */
const MAX_SPARE_MB = 110;
const SPARE_MILLISECONDS = 10_000;
/** A build that has taken this long keeps no other waiting. */
const TURN_MILLISECONDS = 500;

/** A process that builds one bundle at a time. Left idle, it does not keep this one alive. */
class Builder {
  private readonly child: ChildProcess;
  private errors = "";
  private expiry?: NodeJS.Timeout;

  constructor() {
    this.child = fork(installedPath("dist/builder.js"), {
      execArgv: ["--max-semi-space-size=2"],
      // Some variables, such as NODE_EXTRA_CA_CERTS, make Node slow to start.
      env: { ESBUILD_BINARY_PATH: process.env.ESBUILD_BINARY_PATH },
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      serialization: "advanced",
      ...OWN_GROUP,
    });
    const stderr = this.child.stderr as Socket;
    stderr.setEncoding("utf8").on("data", (text: string) => {
      this.errors = (this.errors + text).slice(0, 2000);
    });
    this.child.on("error", (error) => {
      this.errors ||= error.message;
    });
    this.child.on("exit", () => {
      spares.delete(this);
      killGroup(this.child.pid);
    });
    for (const handle of [this.child, this.child.channel, stderr]) handle?.unref();
  }

  async build(bundle: Bundle, limits: Limits): Promise<CompiledModule | undefined> {
    const { child } = this;
    const { promise, resolve, reject } = Promise.withResolvers<Exclude<Answer, "begun">>();
    const refuse = (why: string) =>
      reject(new SubmissionError("invalid", `the bundle cannot be built: ${why}`));
    // Its timer also keeps this process alive.
    const watchdog = new Watchdog([child.pid as number], limits, ({ message }) => refuse(message));
    let hasBegun = false;
    const hear = (answer: Answer) => {
      if (answer !== "begun") return resolve(answer);
      hasBegun = true;
      watchdog.beginChunk();
    };
    const explainEnd = (_: unknown, signal: NodeJS.Signals | null) => {
      if (hasBegun && !isInterruption(signal)) refuse("it is too large or nested too deeply");
      else reject(new Error(`the build was interrupted: ${signal ?? this.errors.trim()}`));
    };
    spares.delete(this);
    clearTimeout(this.expiry);
    child.on("message", hear).on("close", explainEnd).send?.(bundle);

    let isSound = false;
    try {
      const answer = await promise;
      watchdog.rest();
      isSound = (await usageOf(child.pid as number)).memoryMb < MAX_SPARE_MB;
      if ("failure" in answer)
        throw new SubmissionError(answer.failure.status, answer.failure.message);
      return answer.module;
    } finally {
      watchdog.stop();
      child.off("message", hear).off("close", explainEnd);
      if (isSound) this.rest();
      else this.end();
    }
  }

  rest(): void {
    if (!this.child.connected) return;
    spares.add(this);
    this.expiry = setTimeout(() => this.end(), SPARE_MILLISECONDS).unref();
  }

  private end(): void {
    spares.delete(this);
    if (this.child.exitCode === null && this.child.signalCode === null) killGroup(this.child.pid);
  }
}

const spares = new Set<Builder>();
const waiting: (() => void)[] = [];
let freeTurns = availableParallelism();

/** Keeps a rush of uploads from starting a process each. */
async function takeTurn(): Promise<Disposable> {
  if (--freeTurns < 0) await new Promise<void>((resolve) => waiting.push(resolve));
  const turn = new DisposableStack();
  turn.adopt(
    setTimeout(() => turn.dispose(), TURN_MILLISECONDS),
    clearTimeout,
  );
  turn.defer(() => {
    freeTurns++;
    waiting.shift()?.();
  });
  return turn;
}

/** Compiles a module, or reads a policy, within the limits on memory and on start-up time. */
export async function build(bundle: Bundle, limits: Limits): Promise<CompiledModule | undefined> {
  using _ = await takeTurn();
  const [builder = new Builder()] = spares;
  const files = "entry" in bundle.manifest ? sourcesOf(bundle.files) : bundle.files;
  return await builder.build({ ...bundle, files }, limits);
}

/** Starts the processes that will compile and run a module, while this one has other work to do first. */
export function expectBuild({ manifest }: Bundle): void {
  if (!("entry" in manifest)) return;
  if (spares.size === 0) new Builder().rest();
  spawnSpare(moduleLaunch(DEFAULT_LIMITS));
}
