export type * from "./records.ts";
export { Store } from "./store.ts";
export type * from "./trainings.ts";
