import type { Random } from "@redoubt/sim-core";
import type { Engine } from "../engine/engine.ts";
import { NONE } from "../rules/codes.ts";
import { type Rules, routerName } from "../scenario/compile.ts";
import type { HostInventory, Listener, ZoneInventory } from "./report.ts";

const PRIVATE_NETWORK = 10 * 2 ** 24;
const SUBNETS = 256;
const SERVICE_PIDS = { min: 1000, max: 9999 };
/** Where the challenge has a service listen that no exploit can reach. */
const SPARE_PORT = 1;

/** An episode's addresses, systems and processes. The rules need none of them. */
export interface Inventory {
  zones: ZoneInventory[];
  /** By a host's index in its episode. */
  hosts: HostInventory[];
}

/** The name and port of each service and decoy, by its bit. */
export function listenersOf({ scenario }: Rules): Omit<Listener, "pid">[] {
  return [...Object.entries(scenario.services), ...Object.entries(scenario.blue.decoys)].map(
    ([name, { port = SPARE_PORT }]) => ({ name, port }),
  );
}

export function highestPid({ services, sensorPid = 0, userPid = 0 }: HostInventory): number {
  return Math.max(sensorPid, userPid, ...services.map(({ pid }) => pid));
}

const dotted = (address: number) => [24, 16, 8, 0].map((bit) => (address >>> bit) & 255).join(".");

/** Draws whole numbers from `min` to `max`, never the same one twice. */
function distinct(random: Random, min: number, max: number): () => number {
  const drawn = new Set<number>();
  return () => {
    let number = random.between(min, max);
    while (drawn.has(number)) number = random.between(min, max);
    drawn.add(number);
    return number;
  };
}

export function drawInventory({ rules, core }: Engine, slot: number, random: Random): Inventory {
  const { min, max } = rules.scenario.hosts.processNumberStep;
  const listeners = listenersOf(rules);
  // Room for every host, the router, and the two addresses that a subnet keeps.
  const hostBits = Math.max(8, Math.ceil(Math.log2(rules.slots + 3)));
  const newSubnet = distinct(random, 0, SUBNETS - 1);
  const hosts: HostInventory[] = [];

  const zones = rules.zones.map(({ index, name, defender, hostNames, phases }): ZoneInventory => {
    const present = hostNames
      .map((_, position) => index * rules.slots + position)
      .filter((host) => core.isPresent(slot, host));
    const servers = present.filter((host) => host % rules.slots < rules.serverSlots);
    const base = PRIVATE_NETWORK + newSubnet() * 2 ** hostBits;
    // Servers take the highest addresses.
    const top = 2 ** hostBits - 2;
    const newAddress = distinct(random, 1, top - servers.length);

    function describe(name: string, role: HostInventory["role"], address: number, services = 0) {
      const newPid = distinct(random, SERVICE_PIDS.min, SERVICE_PIDS.max);
      const host: HostInventory = {
        name,
        role,
        address: dotted(base + address),
        system: random.chance(0.5) ? "ubuntu" : "kali",
        services: listeners
          .filter((_, bit) => services & (1 << bit))
          .map((listener) => ({ ...listener, pid: newPid() })),
      };
      if (defender !== NONE) host.sensorPid = highestPid(host) + random.between(min, max);
      if (role === "user") host.userPid = highestPid(host) + random.between(min, max);
      return host;
    }

    function describeHost(host: number, role: HostInventory["role"], address: number) {
      const described = describe(
        hostNames[host % rules.slots],
        role,
        address,
        core.installed(slot, host),
      );
      hosts[host] = described;
      return described;
    }

    return {
      name,
      subnet: `${dotted(base)}/${32 - hostBits}`,
      mayTalkTo: phases.map(({ policy }) =>
        rules.zones.filter((other) => policy[other.index] === 0).map((other) => other.name),
      ),
      hosts: [
        describe(routerName(name), "router", newAddress()),
        ...present.slice(servers.length).map((host) => describeHost(host, "user", newAddress())),
        ...servers.map((host, server) => describeHost(host, "server", top - server)),
      ],
    };
  });

  for (let defender = 0; defender < rules.defenderCount; defender++) {
    const own = rules.zonesOf("defender", defender).flatMap((zone) => zones[zone].hosts);
    random.pick(own).isConsole = true;
  }
  return { zones, hosts };
}
