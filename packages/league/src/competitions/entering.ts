import { existsSync } from "node:fs";
import { SubmissionError } from "@redoubt/runner";
import { InputError, unknownName } from "@redoubt/sim-core";
import type { Competition, Entry, Store } from "@redoubt/store";
import type { Admitted } from "../bundles/admission.ts";
import { findBundle, pickBundle } from "../bundles/finding.ts";
import { allTeamsOf, type TeamEntries } from "./finalists.ts";
import { objectionTo } from "./stages.ts";

/** Why teams can change nothing in it at that time, if they cannot. */
export function whyShut(
  { id, closing, deadline }: Competition,
  now = Date.now(),
): string | undefined {
  if (closing) return `${id} is closed`;
  if (deadline && now > Date.parse(deadline))
    return `the deadline of ${id} passed at ${deadline.slice(0, 16).replace("T", " ")} UTC`;
  return undefined;
}

/** Why a bundle is not for this competition, if it is not. */
export function whyUnfit(
  competition: Competition,
  { bundle: { manifest }, side }: Admitted,
): string | undefined {
  const { id, suite } = competition;
  if (manifest.arena !== suite.arena)
    return `it is for the arena ${manifest.arena}, and ${id} is played in ${suite.arena}`;
  if (side !== suite.side && !competition.twoSided)
    return `it plays ${side}, and ${id} is for ${suite.side}`;
  return objectionTo(competition, manifest)?.message;
}

/** The competition as it is now, if it has not reached that step of closing. Call it inside a transaction. */
function notYet(store: Store, id: string, step: "closed" | "drawn"): Competition {
  const competition = store.competitions.find(id) as Competition;
  if (step === "closed" && competition.closing) throw new InputError(`${id} is closed`);
  if (competition.closing?.final)
    throw new InputError(`the final of ${id} is drawn, and its entries stand`);
  return competition;
}

/** Enters a bundle in one competition, or with no id, in every one that is not closed. False if it was in already. */
export function enterBundle(store: Store, admitted: Admitted, id?: string): boolean {
  const { bundle, side } = admitted;
  return store.exclusively(() => {
    store.bundles.save(bundle, side);
    if (id === undefined) return store.bundles.submit(bundle.hash);
    const competition = notYet(store, id, "closed");
    const objection = whyUnfit(competition, admitted);
    if (objection) throw new SubmissionError("invalid", `${bundle.manifest.name}: ${objection}`);
    const isNew = !store.entries.of(competition).some(({ hash }) => hash === bundle.hash);
    // Entering it again makes it its team's latest, which an earlier choice would otherwise override.
    if (!isNew) setChoice(store, competition, bundle.hash, false);
    store.entries.add(id, bundle.hash);
    return isNew;
  });
}

/** An entry given as its name, the start of its hash, or a path. */
export async function findEntry(
  store: Store,
  competition: Competition,
  reference: string,
  leaveOut: string[],
): Promise<Entry> {
  const entries = store.entries.of(competition);
  const hash = existsSync(reference)
    ? (await findBundle(store, reference, leaveOut)).hash
    : undefined;
  const entry = entries.find((each) => each.hash === hash) ?? pickBundle(entries, reference);
  if (entry) return entry;
  const names = new Set(entries.slice(-20).map(({ name }) => name));
  throw new InputError(
    `${competition.id}: ${unknownName("entry", reference, names)}, or an entry's hash`,
  );
}

/** Takes it off the competition's boards. Its runs stay in the store. */
export function withdrawEntry(store: Store, id: string, hash: string): void {
  store.exclusively(() => {
    notYet(store, id, "drawn");
    store.entries.mark(id, hash, "withdrawn");
  });
}

/** Makes an entry its team's finalist, whatever the team uploads later. */
export function chooseFinalist(store: Store, id: string, hash: string): void {
  store.exclusively(() => {
    const competition = notYet(store, id, "closed");
    setChoice(store, competition, hash, true);
    if (teamWith(store, competition, hash).finalist?.hash !== hash)
      throw new InputError("that entry has failed, and cannot be a finalist");
  });
}

function teamWith(store: Store, competition: Competition, hash: string): TeamEntries {
  const teams = allTeamsOf(store, competition);
  return teams.find(({ entries }) => entries.some((entry) => entry.hash === hash)) as TeamEntries;
}

function setChoice(store: Store, competition: Competition, hash: string, isChosen: boolean): void {
  for (const entry of teamWith(store, competition, hash).entries)
    if (entry.isChosen) store.entries.mark(competition.id, entry.hash, "chosen", false);
  if (isChosen) store.entries.mark(competition.id, hash, "chosen");
}
