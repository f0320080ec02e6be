import { fieldError, InputError, inField, type Playthrough, readJsonFile } from "@redoubt/sim-core";

/** Plays a file's list of actions, one at a time. An object with such a list as `steps` will do too. */
export function* playScript(game: Playthrough, path: string) {
  const contents = readJsonFile(path);
  const actions = (contents as { steps?: unknown } | null)?.steps ?? contents;
  if (!Array.isArray(actions)) throw fieldError(path, "", "must hold a list of actions in [ ]");
  for (const [index, action] of actions.entries()) {
    yield inField(path, `step ${index + 1}`, () => {
      if (game.isOver) throw new InputError("the episode has ended already");
      return game.step(action);
    });
  }
}
