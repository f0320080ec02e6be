// What `redoubt train --self-play` does.

import { printable } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import {
  playSelf,
  prepareSelfPlay,
  type TrainingRequest,
  type TrainOptions,
} from "@redoubt/trainer";
import { notify, printResult } from "./print/text.ts";
import { trainingDisplay } from "./print/training.ts";

export async function trainBothSides(
  request: TrainingRequest,
  options: TrainOptions,
  flags: { db: string; json?: boolean },
) {
  const selfPlay = await prepareSelfPlay(request);
  using store = new Store(flags.db);
  let display: ReturnType<typeof trainingDisplay> | undefined;
  const result = await playSelf(selfPlay, store, (training, round) => {
    display?.clear();
    display = trainingDisplay(training);
    notify(`Round ${round}: training ${training.side.name}.`);
    return { ...options, isCompared: false, onUpdate: display.onUpdate };
  });
  display?.clear();
  const folders = selfPlay.sides.map(({ folder }) => folder.path).join(" ");
  const endings = {
    done: `Trained both sides. "redoubt tournament ${folders}" plays them.`,
    interrupted: `Stopped. "redoubt train --self-play --resume --out ${request.out}" goes on.`,
    diverged: "The loss turned NaN; try a lower --learning-rate or --reward-scale.",
  };
  printResult(flags, result, printable(endings[result.status]));
  return result.status;
}
