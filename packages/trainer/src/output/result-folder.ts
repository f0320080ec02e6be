import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { encodePolicy, findEncoding, type Policy } from "@redoubt/policy";
import { type Bundle, bundleOf, MANIFEST } from "@redoubt/runner";
import {
  InputError,
  isShippedScenario,
  messageOf,
  readJsonFile,
  type Side,
} from "@redoubt/sim-core";
import { type Lock, tryLock } from "@redoubt/store";
import writeFileAtomic from "write-file-atomic";
import { ALGORITHMS } from "../algorithms/registry.ts";
import type { TrainingPlan } from "../recipe/plan.ts";
import { type Checkpoint, decodeCheckpoint, encodeCheckpoint } from "./checkpoint.ts";
import { openCsv, type UpdateMetrics } from "./metrics.ts";
import { EVENT_FILE_PREFIX, openEventFile } from "./tensorboard.ts";

const POLICY = "policy.safetensors";
const CHECKPOINT = "checkpoint.safetensors";
/** Hidden, and so no part of the bundle. */
const LOCK = ".lock";
const RECIPE = "recipe.json";
const METRICS = "metrics.csv";
const RESULT = "result.json";

export const jsonBytes = (value: unknown) => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);

/** Where training leaves its bundle, and beside that its checkpoint, recipe and metrics. */
export class ResultFolder {
  constructor(readonly path: string) {
    if (path.trim() === "" || (existsSync(path) && !statSync(path).isDirectory())) {
      throw new InputError(`${JSON.stringify(path)} is not a folder; give --out another name`);
    }
  }

  hasCheckpoint(): boolean {
    return existsSync(join(this.path, CHECKPOINT));
  }

  readCheckpoint(): Checkpoint {
    const path = join(this.path, CHECKPOINT);
    if (!this.hasCheckpoint()) {
      throw new InputError(`${this.path}: has no checkpoint to resume from; leave out --resume`);
    }
    return decodeCheckpoint(readFileSync(path), path);
  }

  /** Refuses a folder in which a new run would replace something. */
  checkNew(): void {
    const names = this.resultFiles();
    if (names.length === 0) return;
    const fix = names.includes(CHECKPOINT) ? "--resume to go on, or --force" : "--force";
    throw new InputError(`${this.path}: has a ${names[0]} already; pass ${fix} to replace it`);
  }

  /** Makes the folder, and keeps other runs out of it until the lock is released. */
  lock(): Lock {
    try {
      mkdirSync(this.path, { recursive: true });
    } catch (error) {
      throw new InputError(`${this.path}: cannot be written: ${messageOf(error)}`);
    }
    const lock = tryLock(join(this.path, LOCK));
    if (lock) return lock;
    throw new InputError(
      `${this.path}: another run is training into it; stop that one, or give --out another name`,
    );
  }

  /** Removes an earlier result, and nothing else. */
  clear(): void {
    for (const name of this.resultFiles()) rmSync(join(this.path, name));
  }

  /** How the training here ended, unless it is yet to. */
  readResult(): unknown {
    const path = join(this.path, RESULT);
    return existsSync(path) ? readJsonFile(path) : undefined;
  }

  saveResult(result: object): void {
    writeFileAtomic.sync(join(this.path, RESULT), jsonBytes(result));
  }

  clearResult(): void {
    rmSync(join(this.path, RESULT), { force: true });
  }

  bundleOf({ recipe, scenarios }: TrainingPlan, side: Side, policy: Policy): Bundle {
    const [{ arena }] = scenarios;
    const manifest = {
      name: recipe.name ?? (basename(resolve(this.path)).trim().slice(0, 100) || "policy"),
      team: recipe.team,
      technique: `${ALGORITHMS[recipe.algorithm].title}, ${recipe.network} network`,
      arena,
      side: recipe.side,
      scenario:
        !findEncoding(side, recipe.network).isPortable && isShippedScenario(recipe.scenario[0])
          ? recipe.scenario[0]
          : undefined,
      wrappers: recipe.wrappers,
      policy: POLICY,
    };
    const files = new Map([
      [MANIFEST, jsonBytes(manifest)],
      [POLICY, encodePolicy(policy)],
    ]);
    return bundleOf(files, this.path);
  }

  /** Each file is replaced in one step, the checkpoint first, since it holds all the rest. */
  save(checkpoint: Checkpoint, side: Side): void {
    const { plan, learner, best } = checkpoint;
    const { files } = this.bundleOf(plan, side, (best ?? learner).policy);
    const write = (name: string, bytes: Uint8Array) =>
      writeFileAtomic.sync(join(this.path, name), Buffer.from(bytes));
    write(CHECKPOINT, encodeCheckpoint(checkpoint));
    for (const [name, bytes] of files) write(name, bytes);
    write(RECIPE, jsonBytes(plan.recipe));
  }

  /** Returns what records each update from the checkpoint on. */
  openMetrics({ learner, steps }: Checkpoint): (row: UpdateMetrics) => void {
    const writers = [
      openCsv(join(this.path, METRICS), learner.updates),
      openEventFile(this.path, steps),
    ];
    return (row) => {
      for (const write of writers) write(row);
    };
  }

  private resultFiles(): string[] {
    const isOurs = (name: string) =>
      [CHECKPOINT, POLICY, MANIFEST, RECIPE, METRICS, RESULT].includes(name) ||
      name.startsWith(EVENT_FILE_PREFIX);
    return existsSync(this.path) ? readdirSync(this.path).filter(isOurs) : [];
  }
}
