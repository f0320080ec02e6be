// What `train` and `sweep` share.

import { BACKENDS, type TensorBackend } from "@redoubt/policy";
import type { Store } from "@redoubt/store";
import { type Trainer, train } from "@redoubt/trainer";
import { Exit, stopSignal } from "./command.ts";
import { db, json, number, text } from "./options.ts";
import { notify } from "./print/text.ts";
import { outcomeOf, trainingDisplay } from "./print/training.ts";

export const TRAINING_EXITS = {
  done: Exit.Done,
  diverged: Exit.Failed,
  interrupted: Exit.Interrupted,
};

export const trainerOptions = {
  backend: { ...text("TensorFlow's backend", "wasm"), choices: BACKENDS },
  workers: number("workers", "How many threads", "all cores"),
  ...db,
  ...json,
};

/** For one run after another, each of which ends with a line on standard error. */
export function trainerOfMany(
  store: Store,
  flags: { backend?: TensorBackend; workers?: number },
): Trainer {
  const { backend, workers } = flags;
  const signal = stopSignal();
  return async (training, options) => {
    const display = trainingDisplay(training);
    const result = await train(training, store, {
      backend,
      workers,
      signal,
      ...options,
      ...display,
    });
    display.clear();
    notify(outcomeOf(result, training.start.plan.recipe));
    return result;
  };
}
