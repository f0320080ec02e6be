// What each event pays in the two variants. A scenario's `rewards` replaces any of them.

/** The name of each event, how a story tells it, and its price in the base game and on the web. */
const TABLE = {
  firstUse: ["first use", 7, 15],
  repeat: ["repeat", -1, -20],
  node: ["new nodes", 5, 3],
  secret: ["new secrets", 3, 3],
  property: ["new properties", 2, 2],
  profileField: ["new profile fields", 0, 3],
  localAddressUnlocked: ["local address unlocked", 0, 10],
  localAddressUsed: ["sent from the local address", 0, 15],
  detection: ["detected", 0, 0],
  invalid: ["no such owned source, discovered target or cached credential", -1, -1],
  outsideMask: ["not allowed by the mask", 0, -50],
  down: ["the node is being re-imaged", 0, 0],
  absent: ["the node has no such vulnerability", -5, -50],
  needsLocalAddress: ["needs the local address", 0, -40],
  wrongProfile: ["not open to this profile", 0, -30],
  localPrecondition: ["its precondition is false", -20, -20],
  remotePrecondition: ["its precondition is false", -50, -30],
  failure: ["it failed", 0, -30],
  alreadyEscalated: ["that level was reached before", -1, -20],
  blockedOutbound: ["the source's firewall blocks the port", -10, -10],
  blockedInbound: ["the target's firewall blocks the port", -10, -10],
  closedPort: ["nothing listens on the port", -10, -10],
  wrongSecret: ["the service is stopped, or refuses the secret", -10, -10],
  alreadyOwned: ["the target is owned already", -1, -1],
  win: ["winning reward", 5000, 100],
  loss: ["losing reward", 0, 0],
} as const;

export type PriceName = keyof typeof TABLE;
export const PRICE_NAMES = Object.keys(TABLE) as PriceName[];

/** Causes whose amount does not come from the table. */
const OTHER_CAUSES = {
  cost: "cost",
  value: "the node's value",
  bonus: "customer data",
  floor: "floored at zero",
  replaced: "replaced",
};

export type CauseName = PriceName | keyof typeof OTHER_CAUSES;
export const CAUSE_NAMES = [...PRICE_NAMES, ...Object.keys(OTHER_CAUSES)] as CauseName[];
export const Cause = Object.fromEntries(CAUSE_NAMES.map((name, index) => [name, index])) as Record<
  CauseName,
  number
>;

export const CAUSE_TITLES: readonly string[] = [
  ...PRICE_NAMES.map((name) => TABLE[name][0]),
  ...Object.values(OTHER_CAUSES),
];

/** Indexed by cause. The other causes pay what they are given, and so have the price 1. */
export function pricesOf(isWeb: boolean, given: Partial<Record<PriceName, number>>): Float64Array {
  const prices = new Float64Array(CAUSE_NAMES.length).fill(1);
  prices.set(PRICE_NAMES.map((name) => given[name] ?? TABLE[name][isWeb ? 2 : 1]));
  return prices;
}
