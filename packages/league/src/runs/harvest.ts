import { join } from "node:path";
import { Game } from "@redoubt/arenas";
import type { Run } from "@redoubt/runner";
import { checkNew, makeFolder, writeNew } from "../new-files.ts";

/** If the run's episodes find things that are worth files, returns what writes them into `folder`. */
export async function harvestInto(folder: string, run: Run, force: boolean) {
  const harvest = (await Game.of(run.match)).harvest();
  if (harvest === undefined) return undefined;
  const pathOf = (path: string) => join(folder, path);
  checkNew(harvest.names.map(pathOf), force);
  for (const name of harvest.folders) makeFolder(pathOf(name));
  return {
    add: harvest.add,
    write() {
      const { files, summary, report } = harvest.finish();
      writeNew(new Map([...files].map(([path, contents]) => [pathOf(path), contents])), true);
      return { summary, lines: report(pathOf) };
    },
  };
}
