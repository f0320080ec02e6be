export { connectFarm } from "./redis-farm.ts";
export { startWorker } from "./worker.ts";
