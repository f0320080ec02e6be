// Debian's own servers, on loopback high ports, with their files in a temporary folder.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { until } from "@redoubt/cli/testing/redoubt";
import { freePort } from "@redoubt/cli/testing/serving";
import { programPath } from "@redoubt/runner/testing/bundles";

/** Run by root, the servers would want folders and accounts of the system's. */
export const ACCOUNT =
  process.getuid?.() === 0 ? { username: "nobody", uid: 65_534, gid: 65_534 } : userInfo();
const { uid, gid } = ACCOUNT;

const children = [];
const folders = [];
afterAll(async () => {
  const running = children.filter(({ exitCode }) => exitCode === null);
  await Promise.all(running.map((child) => process.kill(-child.pid) && once(child, "exit")));
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

export const freePorts = (count) => Promise.all(Array.from({ length: count }, freePort));

function accepts(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

/** A folder of the servers' account, and the means to fill it and to run programs in it. */
export function site() {
  const folder = mkdtempSync(join(tmpdir(), "redoubt-server-"));
  folders.push(folder);
  chownSync(folder, uid, gid);
  const asAccount = { cwd: folder, uid, gid };
  const path = (name) => join(folder, name);
  const run = (program, ...args) => execFileSync(program, args, { ...asAccount, stdio: "pipe" });

  function write(name, text) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
    for (let part = name; part !== "."; part = dirname(part)) chownSync(path(part), uid, gid);
    return path(name);
  }

  /** A self-signed certificate for 127.0.0.1 and shop.test. */
  function certificate(name = "server", kind = "ec -pkeyopt ec_paramgen_curve:P-256") {
    const [cert, key] = [path(`${name}.pem`), path(`${name}.key`)];
    const request = `req -x509 -newkey ${kind} -nodes -days 2 -subj /CN=${name} -addext subjectAltName=IP:127.0.0.1,DNS:shop.test`;
    run("openssl", ...request.split(" "), "-keyout", key, "-out", cert);
    return { cert, key };
  }

  async function start(program, args, port) {
    const child = spawn(programPath(program), args, {
      ...asAccount,
      detached: true,
      stdio: ["ignore", "ignore", "pipe"],
    });
    children.push(child);
    let log = "";
    child.stderr.on("data", (bytes) => {
      log += bytes;
    });
    await until(() => {
      if (child.exitCode !== null) throw new Error(`${program} ended: ${log}`);
      return accepts(port);
    });
  }

  const read = (name) => readFileSync(path(name), "utf8");
  return { folder, path, read, write, run, certificate, start };
}
