import { allocateTeam, type Batch, type TeamBuffers } from "@redoubt/sim-core";
import { createObserver } from "../observation/observer.ts";
import type { View } from "../observation/view.ts";
import type { HostEvent, Report, ZoneInventory } from "../reports/report.ts";
import { OUTCOMES } from "../reports/reporter.ts";
import { createEngine } from "../rules/engine.ts";
import type { HostId } from "../rules/ids.ts";
import { Outcome, Signal } from "../rules/signals.ts";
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
 * one reports is copied into a world, and the arena's own observer shows it in the batch's `views`.
 */
export function mirror(batch: Batch, views: readonly View[], other: OtherSimulator): Batch {
  const [{ rules }] = views;
  const { zones } = rules;
  const specs = batch.spec.agents;
  const buffers = allocateTeam(specs, 1) as TeamBuffers<Uint8Array>;
  const actionLists = views.map((view) => view.actions);
  const engine = createEngine(rules, BUILT_IN_STRATEGIES[0], 1, actionLists, buffers.actions);
  const observer = createObserver(engine, views, specs, buffers);
  const { blue, world } = engine;
  const { network, sensors, zonePhases } = world;
  const { defenderOf, zoneOf } = network;
  const hostNames = zones.flatMap((zone) => zone.hostNames);
  const agents = buffers.agents.map((own, agent) => ({
    ...own,
    reports: batch.agents[agent].reports,
  }));
  /** The defended hosts that are present, by name and by address. No layout has a place for a router. */
  const hostIds = new Map<string, HostId>();

  function copyHosts(contentsOf: ReturnType<OtherSimulator["beginEpisode"]>): void {
    hostIds.clear();
    network.isPresent.fill(0);
    for (const zone of views.flatMap(({ defender }) => rules.zonesOf("defender", defender))) {
      for (const { name, role, address } of contentsOf(zones[zone].name).hosts) {
        if (role === "router") continue;
        const host = hostNames.indexOf(name);
        hostIds.set(name, host).set(address, host);
        network.isPresent[host] = 1;
      }
    }
  }

  function copyPhase(phase: number): void {
    network.phase[0] = phase;
    for (const { index, phases } of zones) zonePhases[index] = phases[phase];
  }

  function copyBlocks(blocks: PlayedTick["blocks"]): void {
    blue.changedBlocks.length = 0;
    for (const zone of zones) {
      for (const { index, name } of zones) {
        const cell = network.blockCell(zone.index, index);
        const isBlocked = Number(blocks[zone.name]?.includes(name) ?? false);
        if (network.blocks[cell] !== isBlocked) blue.changedBlocks.push(cell);
        network.blocks[cell] = isBlocked;
      }
    }
  }

  function raiseSignals(defender: number, events: readonly HostEvent[]): void {
    for (const event of events) {
      const host = hostIds.get(event.host);
      const signals = signalsOf(event, events);
      if (host === undefined || signals === 0) continue;
      sensors.raise(host, signals);
      if (event.kind !== "connection" || !(signals & (Signal.ScanAlert | Signal.SshAlert)))
        continue;
      const source = hostIds.get(event.remoteAddress);
      if (source !== undefined && defenderOf[zoneOf(source)] === defender)
        sensors.raise(source, Signal.AlertSource);
    }
  }

  function copyReports(reports: readonly Report[]): void {
    sensors.clear();
    for (const [defender, report] of reports.entries()) {
      blue.outcomes[defender] = report.outcome ? OUTCOMES.indexOf(report.outcome) : Outcome.None;
      raiseSignals(defender, report.events);
      agents[defender].reports?.fill(report);
    }
  }

  const mirrored: Batch = {
    ...batch,
    agents,
    live: network.live,
    changes: observer.changes,
    reset(slot, seed, episode) {
      const contentsOf = other.beginEpisode();
      // Our own first reports say which zones each defender is told of, and their policies.
      batch.reset(slot, seed, episode);
      for (const { reports } of agents) {
        for (const zone of (reports?.[slot] as Report | undefined)?.inventory ?? [])
          Object.assign(zone, contentsOf(zone.name));
      }
      copyHosts(contentsOf);
      copyPhase(0);
      network.blocks.fill(0);
      network.live[slot] = 1;
      observer.reset(slot);
    },
    step() {
      const tick = other.playTick(mirrored);
      if (tick === null) {
        network.live[0] = 0;
        return;
      }
      observer.beforeTick();
      copyPhase(tick.phase);
      copyBlocks(tick.blocks);
      copyReports(tick.reports);
      observer.afterTick();
    },
  };
  return mirrored;
}
