// The child process in which `entry` bundles run.
import { getHeapStatistics } from "node:v8";
import { runInThisContext } from "node:vm";
import {
  type AgentSpec,
  allocateTeam,
  InputError,
  Seat,
  STREAM_WORDS,
  unknownName,
} from "@redoubt/sim-core";
import { bundlePath } from "../bundle/files.ts";
import { type FailureReport, Frame, jsonFrame, textFrame } from "../protocol/frames.ts";
import { chunkPackets } from "../protocol/packets.ts";
import { confine, freezeBuiltIns } from "./compartment.ts";
import { receive, send } from "./standard-streams.ts";

const memoryLimit = Number(process.argv[2]) * 2 ** 20;
const files = new Map<string, Uint8Array>();
let specs: AgentSpec[] = [];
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
function isOverMemory(): boolean {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory > memoryLimit;
}

/** Creates a chunk's agents, and returns what plays one tick. */
function begin(payload: Buffer): (observations: Buffer) => void {
  const count = payload.readUInt32LE(0);
  // Buffers of their own for each seat, and a clean copy of the masks that an agent may write to.
  const buffers = specs.map((spec) => allocateTeam([spec], count));
  const streams = specs.map(() => new Int32Array(count * STREAM_WORDS));
  const live = new Uint8Array(count);
  const packets = chunkPackets(specs, buffers, streams, live);
  packets.begin.unpack(payload);
  const firstMasks = buffers.map(({ masks }) => masks.slice());

  const seats = specs.map((spec, index) => {
    running = new Seat(spec, buffers[index], streams[index], count);
    loaders[index] ??= confine(code, powers);
    running.fill(loaders[index](), readFile);
    return running;
  });
  running = null;
  send(textFrame(Frame.Ready, ""));

  return (observations) => {
    for (const [index, { masks }] of buffers.entries()) masks.set(firstMasks[index]);
    packets.observe.unpack(observations);
    for (running of seats) running.act(live);
    if (isOverMemory()) throw new RangeError("Array buffer allocation failed");
    running = null;
    send(packets.actions.pack());
  };
}

function serve(): void {
  let playTick: ReturnType<typeof begin> | undefined;
  for (let frame = receive(); frame !== null; frame = receive()) {
    const { type, payload } = frame;
    if (type === Frame.Observe) playTick?.(payload);
    else if (type === Frame.Begin) {
      playTick = undefined;
      playTick = begin(payload);
    } else if (type === Frame.Hello) specs = harden(JSON.parse(payload.toString()).agents);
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
try {
  // The runner sends SIGINT to learn which episode an endless loop is in.
  Object.assign(globalThis, { serve });
  runInThisContext("serve()", { breakOnSigint: true, displayErrors: false });
} catch (error) {
  const seat = running as Seat | null;
  // Outside an agent's code, the fault is ours.
  if (seat === null) throw error;
  const report = describe(error);
  const isOutOfMemory = isOverMemory() || report.message.includes("Array buffer allocation failed");
  send(
    jsonFrame(Frame.Failure, { ...report, agent: seat.spec.name, slot: seat.slot, isOutOfMemory }),
  );
}
// Leaves at once: promises that an agent has queued must never run.
process.exit(0);
