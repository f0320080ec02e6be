import type { Batch } from "@redoubt/sim-core";
import { Engine } from "../engine/engine.ts";
import type { View } from "../observation/view.ts";
import type { HostEvent, Report, ZoneInventory } from "../reports/report.ts";
import { OUTCOMES } from "../reports/reporter.ts";
import { Outcome, Signal } from "../rules/codes.ts";
import { BUILT_IN_STRATEGIES } from "../strategies/built-in.ts";
import { signalsOf } from "./event-signals.ts";

/** What the defenders can know at the end of a tick. */
export interface PlayedTick {
  phase: number;
  /** The zones that each zone blocks, by their names. */
  blocks: Readonly<Record<string, readonly string[]>>;
  /** By defender. */
  reports: readonly Report[];
}

export interface OtherSimulator {
  /** Returns what each zone has in the new episode. */
  beginEpisode(): (zone: string) => Pick<ZoneInventory, "subnet" | "hosts">;
  /** Plays the actions that are in the batch. Null ends the episode. */
  playTick(batch: Batch): PlayedTick | null;
}

/**
 * Makes a batch of one show an episode that another simulator plays. No rule runs here: what that
 * one reports is staged in an engine, and the arena's own observer shows it in the batch's `views`.
 */
export function mirror(batch: Batch, views: readonly View[], other: OtherSimulator): Batch {
  const [{ rules }] = views;
  const { zones } = rules;
  const engine = new Engine(views, batch.spec.agents, BUILT_IN_STRATEGIES[0], 1);
  const { core, buffers } = engine;
  const hostNames = zones.flatMap((zone) => zone.hostNames);
  const agents = buffers.agents.map((own, agent) => ({
    ...own,
    reports: batch.agents[agent].reports,
  }));
  /** The defended hosts that are present, by name and by address. No layout has a place for a router. */
  const hostIds = new Map<string, number>();

  function copyHosts(contentsOf: ReturnType<OtherSimulator["beginEpisode"]>): void {
    hostIds.clear();
    for (const host of hostNames.keys()) core.stagePresence(0, host, false);
    for (const zone of views.flatMap(({ defender }) => rules.zonesOf("defender", defender))) {
      for (const { name, role, address } of contentsOf(zones[zone].name).hosts) {
        if (role === "router") continue;
        const host = hostNames.indexOf(name);
        hostIds.set(name, host).set(address, host);
        core.stagePresence(0, host, true);
      }
    }
  }

  function copyBlocks(blocks: PlayedTick["blocks"]): void {
    for (const zone of zones) {
      for (const { index, name } of zones)
        core.stageBlock(0, zone.index, index, blocks[zone.name]?.includes(name) ?? false);
    }
  }

  function raiseSignals(defender: number, events: readonly HostEvent[]): void {
    for (const event of events) {
      const host = hostIds.get(event.host);
      const signals = signalsOf(event, events);
      if (host === undefined || signals === 0) continue;
      core.stageSignals(0, host, signals);
      if (event.kind !== "connection" || !(signals & (Signal.ScanAlert | Signal.SshAlert)))
        continue;
      const source = hostIds.get(event.remoteAddress);
      if (source !== undefined && rules.zoneOf(source).defender === defender)
        core.stageSignals(0, source, Signal.AlertSource);
    }
  }

  function copyReports(reports: readonly Report[]): void {
    for (const [defender, report] of reports.entries()) {
      const outcome = report.outcome ? OUTCOMES.indexOf(report.outcome) : Outcome.None;
      core.stageOutcome(0, defender, outcome);
      raiseSignals(defender, report.events);
      agents[defender].reports?.fill(report);
    }
  }

  const mirrored: Batch = {
    ...batch,
    agents,
    live: engine.live,
    changes: engine.changes,
    reset(slot, seed, episode) {
      const contentsOf = other.beginEpisode();
      // Our own first reports say which zones each defender is told of, and their policies.
      batch.reset(slot, seed, episode);
      for (const { reports } of agents) {
        for (const zone of (reports?.[slot] as Report | undefined)?.inventory ?? [])
          Object.assign(zone, contentsOf(zone.name));
      }
      engine.reset(slot, seed, episode);
      copyHosts(contentsOf);
      engine.copyMasks(slot);
    },
    step() {
      const tick = other.playTick(mirrored);
      if (tick === null) {
        engine.end(0);
        return;
      }
      core.stageTick(0, tick.phase);
      copyBlocks(tick.blocks);
      copyReports(tick.reports);
      engine.showStaged(0);
    },
  };
  return mirrored;
}
