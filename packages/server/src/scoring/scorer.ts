import { type ChildProcess, fork } from "node:child_process";
import type { Playing } from "@redoubt/league";
import { InputError, installedPath } from "@redoubt/sim-core";
import type { Settings } from "../settings.ts";

const RESTART_MILLISECONDS = 2000;

export type ScorerNews =
  { isReady: true } | { playing: Playing[] } | { notice: string } | { fault: string };

/** Keeps the scorer's process running, and knows what it is playing. */
export class Scorer {
  playing: Playing[] = [];
  private child?: ChildProcess;
  private restart?: NodeJS.Timeout;
  private isWanted = false;

  constructor(
    private readonly settings: Settings,
    private readonly notify: (message: string) => void,
  ) {}

  /** Fails if the first process cannot start, as when Redis cannot be reached. */
  start(): Promise<void> {
    return new Promise((resolve, reject) => {
      // In its own process group, so that Ctrl-C reaches only the server, which then ends it.
      const child = fork(installedPath("dist/scorer.js"), {
        detached: true,
        stdio: ["ignore", "ignore", "inherit", "ipc"],
      });
      let fault = "the scorer was ended";
      this.child = child;
      child.on("message", (news: ScorerNews) => {
        if ("playing" in news) this.playing = news.playing;
        else if ("notice" in news) this.notify(news.notice);
        else if ("fault" in news) fault = news.fault;
        else {
          this.isWanted = true;
          resolve();
        }
      });
      child.on("close", () => {
        this.playing = [];
        reject(new InputError(fault));
        if (!this.isWanted) return;
        this.notify(`Restarting the scorer: ${fault}`);
        this.restart = setTimeout(() => this.start().catch(() => {}), RESTART_MILLISECONDS);
      });
      child.send(this.settings);
    });
  }

  [Symbol.dispose](): void {
    this.isWanted = false;
    clearTimeout(this.restart);
    this.child?.kill("SIGKILL");
  }
}
