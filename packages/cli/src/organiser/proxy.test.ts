import { randomBytes } from "node:crypto";
import { on } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { text } from "node:stream/consumers";
import { freePorts, site } from "@redoubt/live-scorer/testing/debian";
import { gameFiles, targetOf, webMock } from "@redoubt/live-scorer/testing/games";
import { acting, describeWith, moduleBundle } from "@redoubt/runner/testing/bundles";
import { examples } from "../testing/docs.ts";
import { workspace } from "../testing/redoubt.ts";
import { contest, whenReady } from "../testing/serving.ts";

/** nginx before `upstream`, with the manual's own configuration. */
async function proxyOf(upstream) {
  const { folder, write, certificate, start } = site();
  const [port] = await freePorts(1);
  const { cert, key } = certificate();
  const server = examples("server", "nginx")[0]
    .replace("443", `127.0.0.1:${port}`)
    .replace(/\S+fullchain.pem/, cert)
    .replace(/\S+privkey.pem/, key)
    .replace("http://127.0.0.1:8420", upstream);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${folder};`,
  );
  const config = `daemon off; pid nginx.pid; events {} http { access_log off; ${temporary.join(" ")} ${server} }`;
  await start("nginx", ["-p", folder, "-e", "stderr", "-c", write("nginx.conf", config)], port);
  const url = `https://127.0.0.1:${port}`;
  const open = (path, token) =>
    new Promise((resolve, reject) => {
      const headers = token ? { authorization: `Bearer ${token}` } : {};
      get(url + path, { ca: readFileSync(cert), headers }, resolve).on("error", reject);
    });
  return { url, cert, open };
}

describeWith("nginx", "openssl")("behind nginx with HTTPS", () => {
  test("nothing private is shown, and a 25 MB upload is ranked", async () => {
    const cup = contest({ episodes: 2 });
    await cup.redoubt("evaluate sleep --scenario short.json --episodes 2 --seed hush");
    await cup.redoubt(
      "train --scenario short.json --steps 100 --episodes-per-update 2 --evaluation-episodes 1 --backend wasm --out hush",
    );
    const server = await cup.serve();
    const { url, cert, open } = await proxyOf(server.url);
    const seenBy = async (token) => {
      const pages = ["/boards", "/boards/trial-1", "/trainings", "/status"];
      const bodies = await Promise.all(
        pages.map(async (path) => text(await open(`/api${path}`, token))),
      );
      return bodies.map((body) => body.includes("hush"));
    };
    expect(await seenBy()).toEqual([false, false, false, false]);
    expect(await seenBy(server.organiserToken)).toEqual([true, true, true, false]);

    const { redoubt } = workspace(
      {},
      { NODE_EXTRA_CA_CERTS: cert, REDOUBT_TOKEN: await cup.tokenFor("Owls") },
    );
    const submit = (mb) =>
      redoubt(
        `submit --server ${url}`,
        moduleBundle(acting(""), {}, { weights: randomBytes(mb * 2 ** 20) }),
      );
    expect(await submit(24.9)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`${url}/boards/`),
    });
    expect(await server.settled()).toMatchObject([{ rank: 1, team: "Owls" }]);
    expect((await submit(26)).stderr).toMatch(/over the limit of 25 MB/);
  });

  test("a scoreboard's events arrive as they happen", async () => {
    const port = await webMock((_, response) => response.end("<owner>red</owner>"));
    const { start } = workspace(
      gameFiles([targetOf("box", { http: { port } })], {
        start: new Date().toISOString(),
        period_s: 1,
        timeout_ms: 400,
      }),
    );
    const { output } = await whenReady(
      start("score game.json --listen 127.0.0.1:0").child,
      /http:\/\/127[\d.:]+/,
    );
    const { open } = await proxyOf(output.match(/http:\/\/127[\d.:]+/)[0]);
    const events = await open("/api/events");
    let first = "";
    for await (const [bytes] of on(events, "data")) {
      first = `${bytes}`;
      if (first.includes("data:")) break;
    }
    // Held back, it would come with a buffer's worth of later ones.
    expect(first.match(/^data: /gm).length).toBeLessThan(4);
    events.destroy();
  });
});
