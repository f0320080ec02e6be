import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const made = [];
afterAll(() => {
  for (const folder of made) rmSync(folder, { recursive: true, force: true });
});

/** A new folder that holds `files`. Objects are written as JSON. Its name has a space and an accent. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "redoubt tést ")));
  made.push(folder);
  for (const [name, contents] of Object.entries(files)) {
    const isRaw = typeof contents === "string" || ArrayBuffer.isView(contents);
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isRaw ? contents : JSON.stringify(contents, null, 2));
  }
  return folder;
}
