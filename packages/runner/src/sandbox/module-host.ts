// The child process in which `entry` bundles run.
import { getHeapStatistics } from "node:v8";
import { runInThisContext } from "node:vm";
import {
  type AgentSpec,
  allocateTeam,
  firstRows,
  InputError,
  Seat,
  STREAM_WORDS,
  unknownName,
} from "@redoubt/sim-core";
import { bundlePath } from "../bundle/files.ts";
import { unpackChanges } from "../protocol/changes.ts";
import { openChannel } from "../protocol/channel.ts";
import { type FailureReport, Frame, jsonFrame, textFrame } from "../protocol/frames.ts";
import { chunkPackets } from "../protocol/packets.ts";
import { confine, freezeBuiltIns } from "./compartment.ts";

const { receive, send } = openChannel(3, 3);
const memoryLimit = Number(process.argv[2]) * 2 ** 20;
const files = new Map<string, Uint8Array>();
let hello: { agents: AgentSpec[]; size: number } = { agents: [], size: 0 };
let code = "";
const loaders: ReturnType<typeof confine>[] = [];
/** The seat whose agent's code is running. */
let running: Seat | null = null;

const powers = {
  random: () => (running as Seat).random(),
  log(text: string) {
    try {
      send(textFrame(Frame.Log, text));
    } catch {
      // Node's own error objects must not reach the agent.
      throw new Error("the console is closed");
    }
  },
};

function readFile(name: string): Uint8Array {
  const bytes = files.get(bundlePath(String(name)));
  if (bytes === undefined)
    throw new Error(unknownName("bundle file", name, [...files.keys()].slice(0, 20)));
  return new Uint8Array(bytes);
}

/** Array buffers count in full here, even the pages that the system has yet to hand over. */
function bytesInUse(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

/** Garbage is not held against an agent. It takes a second collection to count freed array buffers. */
function holdsOver(bytes: number): boolean {
  for (let pass = 0; pass < 2 && bytesInUse() > bytes; pass++) gc?.();
  return bytesInUse() > bytes;
}

const isOverMemory = () => holdsOver(memoryLimit);

/** Creates a chunk's agents, and returns what plays one tick. */
function begin(payload: Buffer): (type: Frame, payload: Buffer) => void {
  const { agents: specs, size } = hello;
  const count = payload.readUInt32LE(0);
  // Our copy of the runner's buffers, which no agent can reach; and buffers of its own for each seat.
  const mirror = allocateTeam(specs, size);
  const originals = specs.map((spec, index) => firstRows(spec, mirror.agents[index], count));
  // A sparse observation has one seat, which plays on the copy itself: copying it again would be slow.
  const { isSparse } = specs[0].observation;
  const buffers = isSparse
    ? originals
    : specs.map((spec) => ({
        ...allocateTeam([spec], count),
        reports: spec.hasReports ? [] : undefined,
      }));
  const streams = specs.map(() => new Int32Array(count * STREAM_WORDS));
  const live = new Uint8Array(size);
  const ends = originals.map((rows, index) => ({
    ...rows,
    actions: buffers[index].actions,
    messages: buffers[index].messages,
  }));
  const packets = chunkPackets(specs, ends, streams, live.subarray(0, count));
  packets.begin.unpack(payload);

  /** Also undoes whatever the agent wrote there. */
  const refresh = (index: number) => {
    if (isSparse) return;
    buffers[index].observations.set(originals[index].observations);
    buffers[index].masks.set(originals[index].masks);
  };
  const seats = specs.map((spec, index) => {
    refresh(index);
    running = new Seat(spec, buffers[index], streams[index], count);
    loaders[index] ??= confine(code, powers);
    running.fill(loaders[index](), readFile);
    return running;
  });
  running = null;
  send(textFrame(Frame.Ready, ""));

  return (type, tick) => {
    if (type === Frame.Reports) {
      for (const [index, rows] of JSON.parse(tick.toString()).entries())
        Object.assign(buffers[index].reports ?? [], rows);
      return;
    }
    if (type === Frame.Changes) unpackChanges(tick, mirror, live);
    else packets.observe.unpack(tick);
    for (let index = 0; index < seats.length; index++) {
      running = seats[index];
      refresh(index);
      running.act(live);
    }
    if (isOverMemory()) throw new RangeError("Array buffer allocation failed");
    running = null;
    send(packets.actions.pack());
  };
}

function serve(): void {
  let playTick: ReturnType<typeof begin> | undefined;
  for (let frame = receive(); frame !== null; frame = receive()) {
    const { type, payload } = frame;
    if (type === Frame.Observe || type === Frame.Changes || type === Frame.Reports)
      playTick?.(type, payload);
    else if (type === Frame.Begin) {
      // The last chunk's agents must not count towards this one's memory, or workers would matter.
      playTick = undefined;
      holdsOver(memoryLimit / 8);
      playTick = begin(payload);
    } else if (type === Frame.Hello) hello = harden(JSON.parse(payload.toString()));
    else if (type === Frame.Module) code = payload.toString();
    else if (type === Frame.File) {
      const nameEnd = payload.indexOf(0);
      files.set(
        payload.toString("utf8", 0, nameEnd),
        new Uint8Array(payload.subarray(nameEnd + 1)),
      );
    }
  }
}

function describe(error: unknown): Pick<FailureReport, "message" | "stack"> {
  try {
    if (error instanceof InputError) return { message: error.message };
    return {
      message: String(error).slice(0, 1000),
      stack: String((error as Error)?.stack).slice(-10_000),
    };
  } catch {
    return { message: "it threw a value that cannot be shown" };
  }
}

freezeBuiltIns();
harden(readFile);
harden(InputError);
// Tells the runner that we have started, and so that a crash from here on is the bundle's doing.
powers.log("");
try {
  // The runner sends SIGINT to learn which episode an endless loop is in.
  Object.assign(globalThis, { serve });
  runInThisContext("serve()", { breakOnSigint: true, displayErrors: false });
} catch (error) {
  const seat = running as Seat | null;
  if (seat === null) throw error;
  const report = describe(error);
  const isOutOfMemory = isOverMemory() || report.message.includes("Array buffer allocation failed");
  send(
    jsonFrame(Frame.Failure, { ...report, agent: seat.spec.name, slot: seat.slot, isOutOfMemory }),
  );
}
// Leaves at once: promises that an agent has queued must never run.
process.exit(0);
