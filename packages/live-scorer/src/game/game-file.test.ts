import { InputError } from "@redoubt/sim-core";
import * as fc from "fast-check";
import { checkOnce, pinGame, readGame } from "../index.ts";
import { gamePath, START, targetOf, webMock } from "../testing/games.ts";
import { parseTime } from "./notation.ts";

/** From VTCSec/wargame-scorer. It is only ever parsed. */
const EXAMPLE = `{ "name": "Example Host", "host": "10.0.0.3",
  "services": [ {"service": "http", "optional": false, "value": 5} ],
  "http": { "port": 80, "text": "Hello World" } }`;
const box = (services = { http: {} }, more = {}) => ({ ...targetOf("box", services), ...more });
const refusalOf = (...args) =>
  readGame(gamePath(...args)).then(
    () => "accepted",
    (error) => (error instanceof InputError ? error.message : error),
  );

test("the example target loads unchanged, with the game's defaults", async () => {
  const game = await readGame(gamePath([EXAMPLE], { listen: undefined }));
  expect(game).toMatchObject({
    name: "game",
    concurrency: 64,
    listen: { host: "127.0.0.1", port: 8080 },
    schedule: { start: Date.parse(START), end: null, period: 3_600_000, margin: 10_000 },
  });
  expect(game.targets).toMatchObject([
    {
      name: "Example Host",
      host: "10.0.0.3",
      services: [
        {
          id: "http",
          value: 5,
          optional: false,
          settings: { host: "10.0.0.3", port: 80, path: "/", text: "Hello World" },
        },
      ],
    },
  ]);
  await expect(pinGame(game)).rejects.toThrow(
    /0\.json: host: 10\.0\.0\.3 is outside the allow-list/,
  );
});

test("each verifier has its usual port", async () => {
  const login = { username: "u", password: "p" };
  const services = {
    ...{
      http: {},
      https: {},
      ssh: {},
      smtp: { from: "a", to: "b" },
      imap: login,
      ftp: {},
      dns: { name: "a" },
    },
    imaps: { service: "imap", tls: "implicit", ...login },
  };
  const { targets } = await readGame(gamePath([box(services)]));
  expect(targets[0].services.map(({ settings }) => settings.port)).toEqual([
    80, 443, 22, 25, 143, 21, 53, 993,
  ]);
});

test("targets are found as people save them, in natural order", async () => {
  const files = {
    "targets/box10.JSON": `\ufeff// saved on Windows\r\n${JSON.stringify(box(undefined, { name: "ten" }))}\r\n`,
    "targets/box9.json": box(undefined, { name: " nine ", host: " [::1] " }),
    "targets/._box9.json": "\0\u0005clutter",
    "targets/notes.txt": "not a target",
  };
  const { targets } = await readGame(gamePath([], {}, files));
  expect(targets.map(({ name, host }) => [name, host])).toEqual([
    ["nine", "::1"],
    ["ten", "127.0.0.1"],
  ]);
});

test("a time means the same in any zone", async () => {
  const seconds = fc.integer({ min: 0, max: 4e9 });
  await fc.assert(
    fc.property(
      seconds,
      fc.integer({ min: -12, max: 14 }),
      fc.boolean(),
      (second, hours, isTyped) => {
        const local = new Date((second + hours * 3600) * 1000).toISOString().slice(0, 19);
        const zone = `${hours < 0 ? "-" : "+"}${String(Math.abs(hours)).padStart(2, "0")}`;
        expect(
          parseTime(isTyped ? `${local.replace("T", " ")} ${zone}00` : `${local}${zone}:00`),
        ).toBe(second * 1000);
      },
    ),
  );
});

test.each([
  [{ start: "2030-03-01 09:00" }, /start: .* is not a date and time with a zone; write/],
  [{ start: "2030-03-01" }, /start: .* with a zone/],
  [{ start: "2030-02-30T09:00Z" }, /start: .* is not a date/],
  [{ end: "2030-03-01T09:59:59Z" }, /end: leaves no whole round/],
  [{ period_s: 19 }, /period_s: the checks can take 10 s, .*raise it to 20/],
  [{ period: 60 }, /unknown key "period"; use one of: .*period_s/],
  [{ teams: ["red", " RED"] }, /teams\.1: "RED" is given twice/],
  [{ teams: [{ net: 1 }] }, /teams\.0: "name" is missing/],
  [{ teams: [{ name: "red", net: [] }] }, /teams\.0\.net: must be/],
  [{ allow: ["127.0.0.0/33"] }, /allow: "127.0.0.0\/33" is not a range/],
  [{ listen: "8080" }, /listen: must be an address and a port/],
  [{ targets: "missing" }, /targets: .*name the folder/],
  [{ targets: "." }, /targets: .* has no \.json file/],
  [{ plugins: ["missing.mjs"] }, /plugins\.0: .* does not exist/],
])("the game setting %j is refused", async (game, message) => {
  expect(await refusalOf([box()], game)).toMatch(new RegExp(`game\\.json: ${message.source}`));
});

test("the margin counts waves of checks at the longest time-out", async () => {
  const services = { http: {}, https: { timeout_ms: 700 }, ftp: {} };
  const { schedule } = await readGame(
    gamePath([box(services)], { concurrency: 2, timeout_ms: 100, period_s: 2.8 }),
  );
  expect(schedule.margin).toBe(1400);
});

const http = { service: "http", value: 1 };
test.each([
  [box({ gopher: {} }), /services\.0\.service: unknown verifier "gopher"; use one of: http/],
  [box(undefined, { services: [http, http] }), /services\.1\.id: "http" is in use already/],
  [box(undefined, { services: [{ ...http, id: "host" }] }), /services\.0\.id: "host" is in use/],
  [box(undefined, { services: [] }), /services: must not have fewer than 1/],
  [box({ http: { value: -1 } }), /services\.0\.value: must be at least 0/],
  [box({ http: { optional: "false" } }), /services\.0\.optional: must be true or false/],
  [box(undefined, { htpp: {} }), /unknown key "htpp"/],
  [box(undefined, { http: null }), /http: must be an object/],
  [box(undefined, { host: "010.0.0.1" }), /host: must be a host name or an IP address/],
  [box({ http: { txet: "a" } }), /http: unknown key "txet"; use one of: .*text/],
  [box({ http: { port: "80" } }), /http\.port: must be a whole number/],
  [box({ http: { owner_regex: "(?<=a)(b" } }), /http\.owner_regex: .*use RE2 syntax/],
  [box({ http: { owner_regex: "red" } }), /http\.owner_regex: has no group/],
  [box({ http: { headers: { Host: "a/b" } } }), /http\.headers\.Host: must be a name/],
  [box({ http: { headers: { "X-A": "a\r\nb" } } }), /http\.headers\.X-A: .*one line/],
  [box({ http: { headers: { "X A": "a" } } }), /http\.headers: .*name a header/],
  [box(undefined, { team: "green" }), /team: unknown team "green"; use one of: red, blue/],
  [box(undefined, { team: "red", each_team: true }), /team: cannot go with "each_team"/],
  [box(undefined, { each_team: "yes" }), /each_team: must be true or false/],
  [box(undefined, { each_team: true, host: "{{ip}}" }), /unknown placeholder "ip".*the team "red"/],
  [
    box({ http: { owner_regex: "(a)" } }, { team: "red" }),
    /http\.owner_regex: .*cannot be claimed/,
  ],
  [box({ tcp: {} }), /tcp: "port" is missing/],
  [box({ ftp: { tls: "ssl" } }), /ftp\.tls: must be one of: none, starttls, implicit/],
  [box({ ftp: { text: "a" } }), /ftp\.text: needs "file"/],
  [box({ ftp: { ca_file: "ca.pem" } }), /ftp\.ca_file: needs TLS/],
  [box({ https: { ca_file: "0.json" } }), /https\.ca_file: holds no certificate/],
  [box({ ssh: { owner_file: "a" } }), /ssh\.owner_file: needs "password" or "key_file"/],
  [box({ ssh: { username: "a", key_file: "0.json" } }), /ssh\.key_file: holds no usable key/],
  [box({ ssh: { host_key: "SHA256:abc" } }), /ssh\.host_key: is no public key/],
])("target %# is refused with its file and field", async (target, message) => {
  expect(await refusalOf([target])).toMatch(new RegExp(`0\\.json: ${message.source}`));
});

test("placeholders are filled in a team's targets alone, and a service may be called team", async () => {
  const http = { text: "{{team}} {{ motto }}" };
  const { targets } = await readGame(
    gamePath(
      [
        box({ http }, { name: "Web of {{team}}", each_team: true }),
        box({ team: { service: "http", ...http } }),
      ],
      { teams: [{ name: "red", motto: '$& "{{team}}"' }] },
    ),
  );
  expect(
    targets.map(({ name, team, services }) => [name, team, services[0].settings.text]),
  ).toEqual([
    ["Web of red", "red", 'red $& "{{team}}"'],
    ["box", null, http.text],
  ]);
});

test("a name used twice, and too many services, are refused", async () => {
  expect(await refusalOf([box(), box()])).toMatch(
    /1\.json: name: "box" is also the name in .*0\.json/,
  );
  const services = Array.from({ length: 20_000 }, (_, index) => ({ ...http, id: `s${index}` }));
  expect(await refusalOf([{ name: "big", host: "::1", services }, box()])).toMatch(
    /over the limit of 20000 services/,
  );
});

test.each([
  '{ "ssh": { "password": 31337 } ]',
  '{ "ssh": { "password": p31337 } }',
  '{ "ssh": { "password": "a"31337" } }',
  '{ "ssh": { "password": "31337\\q" } }',
  [{ password: "31337" }],
  box({ ssh: { username: "u", password: 31337 } }),
  box({ ssh: { username: "u", password: "31337\n" } }),
  box({ ssh: { username: "u", key_file: "-----BEGIN 31337" } }),
  box({ ssh: {} }, { ssh: [{ password: "31337" }] }),
  box({ ssh: {} }, { services: { ssh: { password: "31337" } } }),
  box({ ssh: {} }, { host: "ssh://u:31337@localhost" }),
])("fault %# does not quote the password", async (target) => {
  const [, problem] = (await refusalOf([target])).split("0.json: ");
  expect(problem).not.toContain("31337");
});

describe("addresses", () => {
  const named = async (port, game) =>
    readGame(
      gamePath(
        ["a", "b"].map((name) => targetOf(name, { http: { port } }, "box.test")),
        game,
      ),
    );

  test("a name is resolved once, even by a reload, and its allowed address is the only one contacted", async () => {
    const hosts = [];
    const port = await webMock(({ headers }, response) =>
      response.end(`${hosts.push(headers.host)}`),
    );
    let lookups = 0;
    const resolve = async () => (++lookups === 1 ? ["127.0.0.2", "127.0.0.1"] : ["127.0.0.2"]);
    const game = await pinGame(await named(port, { allow: ["127.0.0.1"] }), { resolve });
    await checkOnce(game);
    await checkOnce(await pinGame(game, { resolve, earlier: game.targets }));
    expect([lookups, hosts]).toEqual([1, Array(4).fill(`box.test:${port}`)]);
  });

  test.each([
    [["127.0.0.1"], /host: box\.test, at 127\.0\.0\.1, is outside the allow-list; .*"allow"/],
    [["::ffff:127.0.0.1", "::1"], /is outside the allow-list/],
    [[], /host: box\.test has no address/],
  ])("a name at %j is refused", async (addresses, message) => {
    const game = await named(1, { allow: ["127.0.0.2/31"] });
    await expect(pinGame(game, { resolve: async () => addresses })).rejects.toThrow(message);
  });
});
