// What the rules tell of an episode, if anyone listens. They never hear back.

export declare function ended(slot: i32): void;
export declare function paid(slot: i32, host: i32, cause: i32, amount: f64): void;

/** Whether the incidents below are wanted. Each says what lies behind an alert or a change on `host`. */
export declare const wantsIncidents: bool;
export declare function falseProcessAlert(slot: i32, host: i32): void;
export declare function falseNetworkAlert(slot: i32, host: i32, source: i32): void;
export declare function blockedAccess(slot: i32, host: i32, source: i32): void;
export declare function restore(slot: i32, host: i32): void;
export declare function decoy(slot: i32, host: i32, service: i32, process: i32): void;
export declare function scan(slot: i32, host: i32, source: i32, services: i32, odds: f64): void;
export declare function decoyHit(slot: i32, host: i32, source: i32, exploit: i32): void;
export declare function breakIn(
  slot: i32,
  host: i32,
  source: i32,
  exploit: i32,
  process: i32,
  hasProcessAlert: bool,
  hasNetworkAlert: bool,
  hasSourceAlert: bool,
): void;
