import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import crc32c from "crc-32/crc32c.js";
import protobuf from "protobufjs";
import { METRIC_NAMES, METRIC_TAGS, type UpdateMetrics } from "./metrics.ts";

/** The fields that we use of TensorFlow's event.proto and summary.proto. */
const SCHEMA = `
  syntax = "proto3";
  message Event {
    double wall_time = 1;
    int64 step = 2;
    oneof what { string file_version = 3; Summary summary = 5; SessionLog session_log = 7; }
  }
  message Summary { repeated Value value = 1; }
  message Value { string tag = 1; oneof value { float simple_value = 2; } }
  message SessionLog { int32 status = 1; }`;
const SESSION_START = 1;

export const EVENT_FILE_PREFIX = "events.out.tfevents.";

/** Starts an event file. TensorBoard then discards what earlier files hold for later steps. */
export function openEventFile(folder: string, steps: number): (row: UpdateMetrics) => void {
  const Event = protobuf.parse(SCHEMA).root.lookupType("Event");
  const path = join(folder, `${EVENT_FILE_PREFIX}${Date.now()}`);
  const write = (event: object) =>
    appendFileSync(path, record(Event.encode({ wallTime: Date.now() / 1000, ...event }).finish()));

  mkdirSync(folder, { recursive: true });
  write({ fileVersion: "brain.Event:2" });
  write({ step: steps + 1, sessionLog: { status: SESSION_START } });
  return (row) => {
    const value = METRIC_NAMES.map((name) => ({ tag: METRIC_TAGS[name], simpleValue: row[name] }));
    const charted = value.filter(({ tag, simpleValue }) => tag && simpleValue !== undefined);
    write({ step: row.steps, summary: { value: charted } });
  };
}

/** A TFRecord: the length and the data, each followed by its masked checksum. */
function record(data: Uint8Array): Buffer {
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(data.length));
  return Buffer.concat([length, checksum(length), data, checksum(data)]);
}

function checksum(bytes: Uint8Array): Buffer {
  const crc = crc32c.buf(bytes);
  const masked = Buffer.alloc(4);
  masked.writeUInt32LE((((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0);
  return masked;
}
