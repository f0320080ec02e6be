import { setImmediate } from "node:timers/promises";
import {
  evaluateInColumns,
  openSimulation,
  type Replay,
  type SimulationChoice,
} from "@redoubt/league";
import { Frame, jsonFrame, openStandardChannel, serveSimulator } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import { command, Exit } from "../command.ts";
import { gameOptions, list, number, runChoice, text } from "../options.ts";

const pageOf = async (replay: Replay) =>
  (await import("@redoubt/server")).standalonePage("replay-file", replay);

export default command(
  "simulate",
  "Let another program drive the simulator over standard input and output",
  (parser) =>
    parser.options({
      ...gameOptions,
      wrappers: text("Wrappers' names, with commas between"),
      side: text("The side that the program plays, or both", "the arena's first"),
      size: number("size", "How many episodes step together", 1),
      setup: { type: "boolean", describe: "Take what to play from the first frame instead" },
    }),
  async ({ wrappers, side, size, setup, ...flags }) => {
    const channel = openStandardChannel();
    let choice: SimulationChoice = {
      ...runChoice(flags),
      side,
      size,
      wrappers: list(wrappers ?? ""),
    };
    if (setup) {
      const first = channel.receive();
      if (first?.type !== Frame.Setup) throw new InputError("the first frame must be a Setup");
      const { bundle, ...given } = JSON.parse(first.payload.toString());
      if (bundle !== undefined) {
        channel.send(jsonFrame(Frame.Query, await evaluateInColumns(bundle, given)));
        return Exit.Done;
      }
      choice = given;
    }
    await using cleanUp = new AsyncDisposableStack();
    const simulation = await openSimulation(choice, pageOf, cleanUp);
    // The scenario's warnings are printed in the next turn of the event loop, which serving blocks.
    await setImmediate();
    await serveSimulator(
      { ...simulation, readsChanges: setup, readsReports: choice.readsReports },
      channel,
    );
    return Exit.Done;
  },
);
