import { spawn } from "node:child_process";
import { once } from "node:events";
import { installedPath } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";

/** A new working folder, and the built command to run in it. Arguments are split at spaces; paths go in `more`. */
export function workspace(files = {}, env = {}, cli = installedPath("dist/cli.js")) {
  const folder = folderWith(files);
  const start = (line, ...more) => {
    const args = [cli, ...line.split(" "), ...more];
    const child = spawn(process.execPath, args, {
      cwd: folder,
      env: { ...process.env, FORCE_COLOR: "0", ...env },
      detached: true,
    });
    const printed = { stdout: "", stderr: "" };
    for (const name of Object.keys(printed)) {
      child[name].setEncoding("utf8").on("data", (text) => {
        printed[name] += text;
      });
    }
    return { child, ended: once(child, "close").then(([status]) => ({ status, ...printed })) };
  };
  const redoubt = (line, ...more) => start(line, ...more).ended;
  const json = async (line, ...more) => JSON.parse((await redoubt(line, ...more, "--json")).stdout);
  return { folder, start, redoubt, json };
}

export async function until(isTrue) {
  for (let tries = 0; !(await isTrue()); tries++) {
    if (tries > 1200) throw new Error(`never happened: ${isTrue}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
