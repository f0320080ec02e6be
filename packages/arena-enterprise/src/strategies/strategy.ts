import type { Random } from "@redoubt/sim-core";
import type { RedAction } from "../rules/codes.ts";

/** What an attacker knows about a host that it has heard of. */
export interface RedTarget {
  /** A small number that tells it from other hosts. */
  readonly id: number;
  readonly name: string;
  readonly isServer: boolean;
  readonly zone: { readonly index: number; readonly name: string; readonly attacker: number };
}

export interface RedSetup {
  readonly attacker: number;
  /** The attacker's own stream. Draw from nothing else, and episodes repeat. */
  readonly random: Random;
  /** A random host of its starting zone. An attacker that starts inside starts there. */
  readonly startHost: RedTarget;
}

/** By `Source`. */
export const SOURCES = ["discover", "escalate", "foothold"] as const;

export interface RedMove {
  readonly action: RedAction;
  /** Discover and Sleep ignore it. */
  readonly target: RedTarget;
}

/**
 * Plays one attacker for one episode. It hears nothing while the attacker has no foothold.
 * Otherwise the news of each tick comes before the next choice, in the order of these methods.
 */
export interface RedPlayer {
  /** Its action has succeeded. For Discover, `target` is a host of the zone searched. */
  succeeded?(action: RedAction, target: RedTarget): void;
  /** That action showed it a host, or it has a foothold there. It may hear of a host many times. */
  learned?(host: RedTarget, how: (typeof SOURCES)[number]): void;
  /** Its last foothold on the host has ended. */
  lost?(host: RedTarget): void;
  /** Called when it is idle. */
  choose(): RedMove;
}

export interface RedStrategy {
  readonly name: string;
  create(setup: RedSetup): RedPlayer;
}
