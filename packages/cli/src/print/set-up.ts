import type { SetUpReport } from "@redoubt/live-scorer";
import { printable } from "@redoubt/sim-core";
import { terminalTable } from "./text.ts";

const MOST_REPLY_CHARACTERS = 120;

const shortened = (reply = "") =>
  reply.length > MOST_REPLY_CHARACTERS ? `${reply.slice(0, MOST_REPLY_CHARACTERS)}…` : reply;

export function describeSetUp({ points, targets }: SetUpReport): string {
  const table = terminalTable({
    header: ["Target", "Service", "Value", "", "State", "Owner", "Why"],
    align: "llrllll",
    rows: targets.flatMap(({ name, services }) =>
      services.map(({ id, value, optional, up, reason, owner, reply, note }) => [
        ...[name, id, String(value), optional ? "optional" : "required", up ? "up" : "down"],
        owner ?? "-",
        up ? shortened(note ?? "") : [reason, shortened(reply)].filter(Boolean).join(": "),
      ]),
    ),
  });
  const blocked = targets
    .filter(({ eligible }) => !eligible)
    .map(({ name, blockedBy }) => `${name} pays nobody: it needs ${blockedBy.join(" and ")}.`);
  const gains = Object.entries(points).map(([team, won]) => `${team} ${won}`);
  const notes = [...blocked, `A round now would pay: ${gains.join(", ")}.`];
  return [table, "", ...notes.map(printable)].join("\n");
}
