import { Random, type Seed, streamWords } from "@redoubt/sim-core";
import type { View } from "../observation/view.ts";
import type { Engine } from "../rules/engine.ts";
import type { By, DefenderId, Slot } from "../rules/ids.ts";
import type { Incident } from "../rules/incidents.ts";
import { Outcome } from "../rules/signals.ts";
import { NONE } from "../scenario/compile.ts";
import { EpisodeReporter } from "./episode-reporter.ts";
import type { HostEvent, Report } from "./report.ts";
import { describeTruth } from "./truth.ts";

/** By `Outcome`. */
export const OUTCOMES = ["inProgress", "succeeded", "failed"] as const;

/** Writes a new report for each defender after each reset and tick, so an agent may keep them. */
export function createReporter(engine: Engine, views: readonly View[], incidents: Incident[]) {
  const { world, blue } = engine;
  const { rules, network, ledger, sensors } = world;
  const { size, live, slotOf, zoneOf } = network;
  const reports = views.map(() => Array.from({ length: size }, (): Report => ({ events: [] })));
  const episodes: By<Slot, EpisodeReporter> = [];
  const tellers = Array.from({ length: size }, (_, slot) => (zone: number, event: HostEvent) => {
    reports[rules.zones[zone].defender][slot].events.push(event);
  });
  /** The slots that the current step advances. */
  const stepped: Slot[] = [];

  function open(slot: Slot, agent: number): void {
    const defender: DefenderId = slot * views.length + agent;
    const outcome = blue.outcomes[defender];
    reports[agent][slot] =
      outcome === Outcome.None ? { events: [] } : { outcome: OUTCOMES[outcome], events: [] };
    if (views[agent].reportsForTeam) reports[agent][slot].reward = ledger.rewards[slot];
    if (outcome !== Outcome.Succeeded) return;
    const { miss, kind, zone } = views[agent].actions[blue.underWay(defender)];
    if (miss === "router" && kind === "deployDecoy") episodes[slot].reportRouterDecoy(zone);
    if (miss === "router" && kind === "restore") episodes[slot].restoreRouter(zone);
  }

  return {
    /** For each defender, one for each slot. */
    reports,
    memory: {
      parts: [...reports, episodes],
      constants: [network, tellers],
      classes: [EpisodeReporter],
    },

    truth: (slot: Slot) => (episodes[slot] ? describeTruth(engine, slot, episodes[slot]) : {}),

    reset(slot: Slot, seed: Seed, episode: number): void {
      const random = new Random(streamWords(seed, episode, "enterprise reports", 1));
      episodes[slot] = new EpisodeReporter(network, slot, random, tellers[slot]);
      for (const { defender, reportsForTeam } of views) {
        const owners = reportsForTeam ? [defender, NONE] : [defender];
        const zones = episodes[slot].inventory.zones.filter((_, zone) =>
          owners.includes(rules.zones[zone].defender),
        );
        reports[defender][slot] = { events: [], inventory: structuredClone(zones) };
      }
    },

    beforeTick(): void {
      incidents.length = stepped.length = 0;
      for (let slot: Slot = 0; slot < size; slot++) if (live[slot] === 1) stepped.push(slot);
    },

    afterTick(): void {
      for (const slot of stepped) for (const { defender } of views) open(slot, defender);
      for (let index = 0; index < sensors.signalled.length; index++) {
        const host = sensors.signalled.items[index];
        episodes[slotOf[zoneOf(host)]].reportFiles(host, sensors.signals[host]);
      }
      for (const incident of incidents) episodes[slotOf[zoneOf(incident.host)]].report(incident);
    },
  };
}
