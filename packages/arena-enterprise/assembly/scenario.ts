// The scenario's numbers, which `src/engine/settings.ts` gives. A list ends where it answers NONE.

export declare const ticks: i32;
export declare const phaseCount: i32;
export declare function phaseTicks(phase: i32): i32;

export declare const zoneCount: i32;
/** Every zone has the same positions: those of its servers, and then those of its user hosts. */
export declare const zoneSize: i32;
export declare const serverPositions: i32;
export declare function zoneDefender(zone: i32): i32;
export declare function zoneAttacker(zone: i32): i32;
export declare function fewestServers(zone: i32): i32;
export declare function mostServers(zone: i32): i32;
export declare function fewestUsers(zone: i32): i32;
export declare function mostUsers(zone: i32): i32;
export declare function zoneServices(zone: i32): i32;
export declare function knownZone(zone: i32, place: i32): i32;
export declare function partner(zone: i32, phase: i32, place: i32): i32;
export declare function policyBlocks(zone: i32, phase: i32, other: i32): bool;
export declare function workPenalty(zone: i32, phase: i32): f64;
export declare function accessPenalty(zone: i32, phase: i32): f64;
export declare function impactPenalty(zone: i32, phase: i32): f64;

// A set of services is a bit mask.
export declare const serviceCount: i32;
export declare const decoyServices: i32;
export declare const impactedService: i32;
export declare const fewestOptionalServices: i32;
export declare const mostOptionalServices: i32;
export declare function optionalService(place: i32): i32;
export declare const leastProcessStep: i32;
export declare const mostProcessStep: i32;

export declare const nothingWeight: f64;
export declare const accessWeight: f64;
export declare const workWeight: f64;
export declare const falseNetworkAlertOdds: f64;
export declare const falseProcessAlertOdds: f64;
export declare const phishingOdds: f64;

export declare const defenderCount: i32;
export declare const restoreCost: f64;
export declare const sleepTicks: i32;
export declare function decoyService(place: i32): i32;
export declare function decoyRuledOutBy(place: i32): i32;

export declare const attackerCount: i32;
export declare const aggressiveScanAlertOdds: f64;
export declare const stealthScanAlertOdds: f64;
export declare const degradePoints: i32;
export declare const paysFailedImpacts: bool;
export declare function startsInside(attacker: i32): bool;
export declare function redActionTicks(action: i32): i32;
export declare function exploitPort(place: i32): i32;
export declare function exploitAlsoOneOf(place: i32): i32;
export declare function exploitSucceeds(place: i32): bool;
export declare function exploitProcessAlertOdds(place: i32): f64;
export declare function exploitNetworkAlertOdds(place: i32): f64;
export declare function exploitSourceAlertOdds(place: i32): f64;
