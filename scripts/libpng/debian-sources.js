import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * Unpacks source packages into `folder`, and returns the name of each one's folder there. They come
 * from the mirrors that this system uses, with lists of our own, so that it needs no root.
 * @param {string} folder @param {string[]} packages
 */
export function fetchSources(folder, ...packages) {
  /** @param {string[]} args */
  const apt = (...args) =>
    execFileSync("apt-get", args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  const format = "deb-src $(REPO_URI) $(RELEASE) main";
  const mirrors = apt("indextargets", "--format", format, "Origin: Debian", "Created-By: Packages");
  writeFileSync(join(folder, "sources.list"), [...new Set(mirrors.split("\n"))].join("\n"));
  mkdirSync(join(folder, "lists/partial"), { recursive: true });
  const options = Object.entries({
    "Dir::Etc::SourceList": join(folder, "sources.list"),
    "Dir::Etc::SourceParts": "-",
    "Dir::State::Lists": join(folder, "lists"),
    "Dir::Cache": folder,
  }).flatMap((option) => ["-o", option.join("=")]);
  apt(...options, "update");
  apt(...options, "source", ...packages);
  const unpacked = readdirSync(folder);
  return packages.map((each) => `${unpacked.find((name) => name.startsWith(`${each}-`))}`);
}
