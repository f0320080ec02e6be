import { Random, type Seed, streamWords } from "@redoubt/sim-core";
import { signalledHosts } from "../engine/core.ts";
import type { Engine } from "../engine/engine.ts";
import type { View } from "../observation/view.ts";
import { NONE, Outcome } from "../rules/codes.ts";
import { EpisodeReporter } from "./episode-reporter.ts";
import type { HostEvent, Report } from "./report.ts";
import { describeTruth } from "./truth.ts";

/** By `Outcome`. */
export const OUTCOMES = ["inProgress", "succeeded", "failed"] as const;

/** Writes a new report for each defender after each reset and tick, so an agent may keep them. */
export function createReporter(engine: Engine, views: readonly View[]) {
  const { rules, core, size, live } = engine;
  const reports = views.map(() => Array.from({ length: size }, (): Report => ({ events: [] })));
  const episodes: EpisodeReporter[] = [];
  const tellers = Array.from({ length: size }, (_, slot) => (zone: number, event: HostEvent) => {
    reports[rules.zones[zone].defender][slot].events.push(event);
  });
  /** The slots that the current step advances. */
  const stepped: number[] = [];

  function open(slot: number, agent: number): void {
    const outcome = core.outcome(slot, agent);
    reports[agent][slot] =
      outcome === Outcome.None ? { events: [] } : { outcome: OUTCOMES[outcome], events: [] };
    if (views[agent].reportsForTeam) reports[agent][slot].reward = engine.rewards[slot];
    if (outcome !== Outcome.Succeeded) return;
    const { miss, kind, zone } = views[agent].actions[core.underWay(slot, agent)];
    if (miss === "router" && kind === "deployDecoy") episodes[slot].reportRouterDecoy(zone);
    if (miss === "router" && kind === "restore") episodes[slot].restoreRouter(zone);
  }

  return {
    /** For each defender, one for each slot. */
    reports,
    memory: {
      parts: [...reports, episodes],
      constants: [engine, tellers],
      classes: [EpisodeReporter],
    },

    truth: (slot: number) => (episodes[slot] ? describeTruth(engine, slot, episodes[slot]) : {}),

    reset(slot: number, seed: Seed, episode: number): void {
      const random = new Random(streamWords(seed, episode, "enterprise reports", 1));
      episodes[slot] = new EpisodeReporter(engine, slot, random, tellers[slot]);
      for (const { defender, reportsForTeam } of views) {
        const owners = reportsForTeam ? [defender, NONE] : [defender];
        const zones = episodes[slot].inventory.zones.filter((_, zone) =>
          owners.includes(rules.zones[zone].defender),
        );
        reports[defender][slot] = { events: [], inventory: structuredClone(zones) };
      }
    },

    beforeTick(): void {
      stepped.length = 0;
      for (let slot = 0; slot < size; slot++) if (live[slot] === 1) stepped.push(slot);
    },

    afterTick(): void {
      for (const slot of stepped) {
        for (const { defender } of views) open(slot, defender);
        for (const host of signalledHosts(core, slot))
          episodes[slot].reportFiles(host, core.signals(slot, host));
      }
      for (const incident of engine.incidents) episodes[incident.slot].report(incident);
    },
  };
}
