import { readFileSync } from "node:fs";
import { installedPath } from "@redoubt/sim-core";
import { type Figure, NONE, type Outcome, type RedAction } from "../rules/codes.ts";

/** WebAssembly's booleans come out as 0 and 1. */
type Bit = 0 | 1;
type Address = number;
type OfHost<Value = number> = (slot: number, host: number) => Value;
type OfPlayer<Value = number> = (slot: number, player: number) => Value;

/** From `assembly/batch.ts` and `buffers.ts`. */
interface Stepping {
  readonly memory: { readonly buffer: ArrayBuffer };
  readonly choices: { value: Address };
  readonly messages: { value: Address };
  readonly ownRewards: { value: Address };
  readonly rewards: { value: Address };
  readonly streamWords: { value: Address };
  reset(slot: number): void;
  fork(slot: number): void;
  hasStrayChoice(): Bit;
  step(): void;
  showTick(slot: number): void;
  maskOf: OfPlayer<Address>;
  changeCount(): number;
  cellsAddress(): Address;
  valuesAddress(): Address;
  memoryInUse(): Address;
  setMemoryInUse(end: Address): void;
}

/** From `assembly/inspection.ts`. Hosts, zones and players are indices within their episode. */
interface Inspection {
  /** The next tick, and the latest phase. */
  tick(slot: number): number;
  phase(slot: number): number;
  figure(slot: number, figure: Figure): number;
  /** From now on, the listener hears of each payment in the slot. */
  watchPayments(slot: number): void;
  blocks(slot: number, zone: number, other: number): Bit;
  /** The hosts that had signals in the last tick, and then `NONE`. */
  signalledHost(slot: number, place: number): number;

  isPresent: OfHost<Bit>;
  isRooted: OfHost<Bit>;
  /** `Signal` bits: those of the last tick, and those that an Analyse would find. */
  signals: OfHost;
  files: OfHost;
  /** Sets of services. */
  installed: OfHost;
  running: OfHost;
  failureOdds: OfHost;
  /** `HostMark` bits, from `assembly/host-marks.ts`. */
  hostMarks: OfHost;

  /** 0 if there is none. */
  firstFoothold: OfHost<Address>;
  nextFoothold(foothold: Address): Address;
  footholdId(foothold: Address): number;
  footholdProcess(foothold: Address): number;
  isAnchor(foothold: Address): Bit;
  isRoot(foothold: Address): Bit;

  /** The ticks until the defender is idle. */
  ticksLeft: OfPlayer;
  outcome: OfPlayer<Outcome>;
  /** A byte for each seat. */
  listIdle(): Address;
  /** What the defender is doing or has just done, as an index into its actions; `NONE` for any Sleep. */
  underWay: OfPlayer;

  /** The attacker's action that fell due in the last tick, but for Sleep; or `NONE`. */
  dueAction: OfPlayer<RedAction | -1>;
  redTarget: OfPlayer;
  hasSucceeded: OfPlayer<Bit>;
  /** Whether it has any foothold. */
  isActive: OfPlayer<Bit>;
  drawRedWord: OfPlayer;
}

/** From `assembly/staging.ts`. */
interface Staging {
  /** Forgets the last tick's signals. */
  stageTick(slot: number, phase: number): void;
  stagePresence(slot: number, host: number, isPresent: boolean): void;
  stageBlock(slot: number, zone: number, other: number, isBlocked: boolean): void;
  stageSignals(slot: number, host: number, signals: number): void;
  stageOutcome(slot: number, defender: number, outcome: Outcome): void;
  stageFoothold(slot: number, host: number, isAnchor: boolean, isRoot: boolean): void;
  stageWear(slot: number, host: number, points: number): void;
}

/** The compiled rules, with a memory of their own that holds one batch. */
export type Core = Stepping & Inspection & Staging;

let compiled: WebAssembly.Module | undefined;

const PAGE_BYTES = 2 ** 16;

/**
 * `imports` has what each file of `assembly/` declares, under its name. Be generous with `bytes`:
 * unused pages cost nothing, and once any memory has grown, V8 slows every typed array of the thread.
 */
export function instantiate(imports: WebAssembly.Imports, bytes: number): Core {
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  compiled ??= new WebAssembly.Module(readFileSync(installedPath("dist/enterprise.wasm")));
  return new WebAssembly.Instance(compiled, { ...imports, env: { memory } })
    .exports as unknown as Core;
}

/** The latest first. */
export function footholdsOn(core: Core, slot: number, host: number) {
  const footholds = [];
  for (let on = core.firstFoothold(slot, host); on !== 0; on = core.nextFoothold(on)) {
    footholds.push({
      id: core.footholdId(on),
      isRoot: core.isRoot(on) === 1,
      isAnchor: core.isAnchor(on) === 1,
      process: core.footholdProcess(on),
    });
  }
  return footholds;
}

export function signalledHosts(core: Core, slot: number): number[] {
  const hosts: number[] = [];
  while (core.signalledHost(slot, hosts.length) !== NONE)
    hosts.push(core.signalledHost(slot, hosts.length));
  return hosts;
}
