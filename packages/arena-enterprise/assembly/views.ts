// What each defender can do and see, which `src/engine/settings.ts` gives.

export declare function actionCount(defender: i32): i32;
export declare function actionKind(defender: i32, action: i32): i32;
export declare function actionTicks(defender: i32, action: i32): i32;
export declare function actionHost(defender: i32, action: i32): i32;
export declare function actionZone(defender: i32, action: i32): i32;
export declare function actionOtherZone(defender: i32, action: i32): i32;
export declare function isPadding(defender: i32, action: i32): bool;
export declare function isRestore(defender: i32, action: i32): bool;

/** Where a defender's observation of a slot starts, among all the observations of the batch. */
export declare function firstCell(defender: i32, slot: i32): i32;

// Places within an observation, or NONE for what it does not show.
export declare function phaseCell(defender: i32): i32;
export declare function messagesCell(defender: i32): i32;
export declare function outcomeCell(defender: i32): i32;
export declare function zoneCell(zone: i32): i32;
export declare function blocksCell(zone: i32): i32;
export declare function policyCell(zone: i32): i32;
export declare function signalCell(host: i32, bit: i32): i32;
