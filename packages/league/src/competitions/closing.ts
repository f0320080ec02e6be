import { randomBytes } from "node:crypto";
import { counted, InputError } from "@redoubt/sim-core";
import type { Competition, Entry, Store } from "@redoubt/store";
import { shortHash } from "../boards/wording.ts";
import { allTeamsOf } from "./finalists.ts";
import { dueRunsOf, stageBoard, stagesOf } from "./stages.ts";

const FINAL_SEED_BYTES = 16;

/** Ends its uploads, for good. Playing it then draws and plays the final. */
export function closeCompetition(store: Store, id: string): void {
  store.exclusively(() => {
    const entries = store.entries.of(store.competitions.find(id) as Competition);
    if (entries.length === 0) throw new InputError(`${id} has no entries to close on; check --db`);
    store.competitions.close(
      id,
      entries.map(({ hash }) => hash),
    );
  });
}

/** Picks a closed competition's finalists, once nothing can change who they are. Only then is the seed made. */
export function drawFinal(store: Store, id: string): void {
  const closing = store.competitions.closingOf(id);
  if (closing === undefined || closing.final !== undefined) return;
  store.exclusively(() => {
    const teams = allTeamsOf(store, store.competitions.find(id) as Competition);
    const finalists = teams.flatMap(({ finalist }) => finalist?.hash ?? []);
    if (finalists.length === 0 || teams.some(({ isPending }) => isPending)) return;
    store.competitions.setFinal(id, {
      seed: randomBytes(FINAL_SEED_BYTES).toString("hex"),
      finalists,
    });
  });
}

export interface ClosingReport {
  /** The final is played, or runs of it or before it wait, or no entry has a score in it or before it. */
  state: "finished" | "waiting" | "nobody-finished";
  /** In sentences: where it stands, what to do next, and who was left out. */
  notes: string[];
}

const titleOf = ({ name, hash }: Entry) => `${name} (${shortHash(hash)})`;

export function reportClosing(store: Store, competition: Competition): ClosingReport {
  const { id, closing } = competition;
  const teams = allTeamsOf(store, competition);
  const leftOut = teams.flatMap(({ team, entries, finalist }) => {
    if (finalist === undefined)
      return `${team || titleOf(entries[0])} has no entry with a score, and so no finalist.`;
    const others = entries.filter((entry) => entry !== finalist && entry.uploader === null);
    if (others.length === 0) return [];
    return `${team} has one finalist, ${titleOf(finalist)}, and so not ${others.map(titleOf).join(", ")}.`;
  });
  const report = (state: ClosingReport["state"], note: string) => ({
    state,
    notes: [...leftOut, `${id} is closed${note}`],
  });

  if (closing?.final === undefined) {
    const pending = teams.flatMap(({ finalist, isPending }) =>
      finalist && isPending ? titleOf(finalist) : [],
    );
    return pending.length > 0
      ? report(
          "waiting",
          `, but its final waits for the practice of ${pending.join(", ")}. Mend what they need, or withdraw them, and close it again.`,
        )
      : report("nobody-finished", ", but has no final: no entry has a score.");
  }
  const due = dueRunsOf(store, competition).filter(({ suite }) => suite.stage === "final").length;
  if (due > 0)
    return report(
      "waiting",
      `, but ${counted(due, "run")} of its final could not be played. Mend what they need, and close it again.`,
    );
  const entries = stagesOf(store, competition)
    .filter(({ suite }) => suite.stage === "final")
    .flatMap((stage) => stageBoard(store, stage).entries);
  const finished = entries.filter(({ status }) => status === "ok").length;
  return finished === 0
    ? report("nobody-finished", ", but nobody finished its final.")
    : report(
        "finished",
        `, and its final is played: ${finished} of ${counted(entries.length, "finalist")} finished.`,
      );
}
