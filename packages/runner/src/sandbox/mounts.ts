import { lstatSync, readlinkSync } from "node:fs";
import { isAbsolute, join } from "node:path";

/** The system's programs and libraries. Not all of /usr: containers keep users' work in /usr/src. */
const SYSTEM_PATHS = [
  ...["bin", "sbin", "lib", "lib32", "lib64", "libexec", "share"].flatMap((name) => [
    `/${name}`,
    `/usr/${name}`,
    `/usr/local/${name}`,
  ]),
  "/etc/ld.so.cache",
  "/etc/alternatives",
];
/** As many as Linux follows. */
const MAX_LINKS = 40;

const isWithin = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`);

/** Where a path leads, if anywhere. Each link on the way is added to `links`, with its target. */
function follow(path: string, links: Map<string, string>): string | undefined {
  const names = path.split("/");
  let reached = "/";
  for (let followed = 0; names.length > 0;) {
    const next = join(reached, names.shift() as string);
    const stats = lstatSync(next, { throwIfNoEntry: false });
    if (stats === undefined || followed > MAX_LINKS) return undefined;
    if (stats.isSymbolicLink()) {
      const target = readlinkSync(next);
      links.set(next, target);
      names.unshift(...target.split("/"));
      if (isAbsolute(target)) reached = "/";
      followed++;
    } else reached = next;
  }
  return reached;
}

/**
 * bubblewrap's options that show the system and those paths, read-only. The links on the way to each
 * are made anew, so that the folders which hold them stay hidden.
 */
export function readOnlyMounts(paths: readonly string[]): string[] {
  const links = new Map<string, string>();
  const shown = [...SYSTEM_PATHS];
  const isHidden = (path: string) => !shown.some((folder) => isWithin(path, folder));
  // Sorted, so that a folder comes before what it holds.
  for (const path of paths.flatMap((path) => follow(path, links) ?? []).sort())
    if (isHidden(path) && !["/", "/usr", "/usr/local"].includes(path)) shown.push(path);
  return [
    ...shown.flatMap((path) => ["--ro-bind-try", path, path]),
    ...[...links].flatMap(([link, target]) => (isHidden(link) ? ["--symlink", target, link] : [])),
  ];
}
