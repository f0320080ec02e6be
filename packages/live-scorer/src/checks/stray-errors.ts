import { AsyncLocalStorage } from "node:async_hooks";

const catchers = new AsyncLocalStorage<(error: unknown) => void>();
let isListening = false;

function route(error: unknown): void {
  const onError = catchers.getStore();
  if (onError) onError(error);
  else {
    // It is no verifier's, so it ends the process as it would have.
    process.off("uncaughtException", route);
    process.nextTick(() => {
      throw error;
    });
  }
}

/** Runs `work`. What its callbacks throw, or its promises leave unhandled, goes to `onError`. */
export function catchingStrays(work: () => void, onError: (error: unknown) => void): void {
  if (!isListening) process.on("uncaughtException", route);
  isListening = true;
  catchers.run(onError, work);
}
