import type { Random } from "@redoubt/sim-core";
import type { Rules, ZonePhase } from "../scenario/compile.ts";
import { createFootholds } from "./footholds.ts";
import type { AttackerId, By, ZoneId } from "./ids.ts";
import type { Incident } from "./incidents.ts";
import { createLedger } from "./ledger.ts";
import { createNetwork } from "./network.ts";
import { createSensors } from "./sensors.ts";
import { createServices } from "./services.ts";

/** The state that blue, green and red all act on, for `size` episodes. */
export function createWorld(rules: Rules, size: number, incidents?: Incident[]) {
  const network = createNetwork(rules, size);
  const ledger = createLedger(network);
  const { zoneCount, zonesPerEpisode } = network;
  return {
    rules,
    network,
    ledger,
    /** Where the rules note what happens, if anyone asks. They never read it. */
    incidents,
    services: createServices(network),
    sensors: createSensors(network, ledger),
    footholds: createFootholds(network, ledger),
    /** What each zone costs and whom it deals with now. */
    zonePhases: Array.from(
      { length: zoneCount },
      (_, zone) => rules.zones[zone % zonesPerEpisode].phases[0],
    ) as By<ZoneId, ZonePhase>,
    /** Each attacker's own stream. */
    redStreams: [] as By<AttackerId, Random>,
  };
}

export type World = ReturnType<typeof createWorld>;
