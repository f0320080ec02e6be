import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createTlsServer } from "node:tls";
import { gzipSync } from "node:zlib";
import { until } from "@redoubt/cli/testing/redoubt";
import { describeWith } from "@redoubt/runner/testing/bundles";
import ssh2 from "ssh2";
import { site } from "../testing/debian.ts";
import {
  check,
  expectOutcomes,
  flood,
  lineMock,
  listening,
  tcpMock,
  webMock,
} from "../testing/games.ts";

const RED = "<owner>red</owner>";
const PASSWORD = 'hunter "2"';
const LOGIN = { username: "scorer", password: PASSWORD };
const MAIL = { from: "a@game.test", to: "b@game.test" };
const SETTINGS = {
  http: {},
  https: {},
  ssh: {},
  smtp: MAIL,
  imap: LOGIN,
  ftp: {},
  tcp: { text: "hello" },
};
const honest = [
  { service: "http", port: await webMock((_, response) => response.end(RED)) },
  "red",
];

const dripEvery = (milliseconds) => (socket) => {
  const bytes = [..."HTTP/1.1 200 OK\r\nx: ".padEnd(999, "x")];
  const timer = setInterval(() => socket.write(bytes.shift()), milliseconds);
  socket.on("close", () => clearInterval(timer));
};

const CAPPED = { ssh: "too_large", smtp: "too_large", imap: "too_large", ftp: "too_large" };
test.concurrent.each([
  ["silence", () => {}, "timeout", {}],
  ["a byte a second", dripEvery(1000), "timeout", { tcp: "mismatch" }],
  [
    "an endless line",
    (socket) => flood(socket, "a"),
    "protocol",
    { ...CAPPED, https: "tls", tcp: "mismatch" },
  ],
  [
    "invalid UTF-8",
    (socket) => socket.end(Buffer.from("\xff\xfe\xc3(\r\n", "latin1")),
    "protocol",
    { https: "tls", tcp: "mismatch" },
  ],
  [
    "a reset",
    (socket) => setTimeout(() => socket.resetAndDestroy(), 500),
    "protocol",
    { https: "tls" },
  ],
  ["hanging up", (socket) => socket.end(), "protocol", { https: "tls", tcp: "mismatch" }],
])(
  "%s downs that service alone, and leaves no socket open",
  async (_, behave, usual, exceptions) => {
    let open = 0;
    const port = await tcpMock((socket) => {
      open++;
      behave(socket.on("close", () => open--).resume());
    });
    const cases = Object.entries(SETTINGS).map(([service, settings]) => [
      service,
      [{ service, port, timeout_ms: 3000, ...settings }, exceptions[service] ?? usual],
    ]);
    await expectOutcomes({}, { ...Object.fromEntries(cases), honest });
    await until(() => open === 0);
  },
);

test("a name server that is silent, or talks nonsense, is down", async () => {
  const sockets = [createSocket("udp4"), createSocket("udp4")];
  sockets[1].on("message", (query, { port, address }) => {
    // An answer is promised, and none follows.
    query.writeUInt16BE(0x8180, 2);
    query.writeUInt16BE(1, 6);
    sockets[1].send(query, port, address);
  });
  await Promise.all(sockets.map((socket) => once(socket.bind(0, "127.0.0.1"), "listening")));
  const [silent, broken] = sockets.map((socket) => ({
    service: "dns",
    name: "a.test",
    port: socket.address().port,
    timeout_ms: 500,
  }));
  const results = await check({ silent, broken }).finally(() =>
    sockets.map((socket) => socket.close()),
  );
  expect([results.silent.reason, results.broken.up]).toEqual(["timeout", false]);
});

describe("http", () => {
  test("the caps, and claims that are not plain names", async () => {
    const asked = [];
    const pages = {
      "endless-body": (response) => flood(response, "a"),
      "nearly-the-cap": (response) => response.end(RED.padStart(2 ** 20 - 1000)),
      "large-headers": (response) => response.setHeader("x", "a".repeat(16_384)).end(RED),
      "fair-headers": (response) => response.setHeader("x", "a".repeat(16_000)).end(RED),
      "cut-short": (response) =>
        response.setHeader("content-length", 99).write(RED, () => response.destroy()),
      upgrade: (response) => response.writeHead(101, { connection: "upgrade", upgrade: "x" }).end(),
      compressed: (response) =>
        response.setHeader("content-encoding", "gzip").end(gzipSync(RED.repeat(99))),
      "latin-1": (response) => response.end(Buffer.from(`caf\xe9 ${RED}`, "latin1")),
      script: (response) => response.end("<owner><script>alert(1)</script>red</owner>"),
      escapes: (response) =>
        response.end(`<owner>\u001b[2J\u202ered</owner>${"\u0007".repeat(999)}`),
      "unclosed-tags": (response) => response.end("<owner>".repeat(140_000)),
      backtracking: (response) => response.end(`${"a".repeat(50_000)}!`),
    };
    const port = await webMock(({ url, headers }, response) => {
      asked.push(headers["accept-encoding"]);
      pages[url.slice(1)](response);
    });
    const outcomes = {
      ...{
        "endless-body": "too_large",
        "nearly-the-cap": "red",
        "large-headers": "too_large",
        "fair-headers": "red",
      },
      ...{ "cut-short": "protocol", upgrade: "protocol", "latin-1": "red" },
    };
    const cases = Object.fromEntries(
      Object.keys(pages).map((id) => [id, [{ path: `/${id}` }, outcomes[id] ?? "unowned"]]),
    );
    cases.backtracking[0].owner_regex = "^(a+)+$";
    const { escapes } = await expectOutcomes({ service: "http", port }, cases);
    expect(escapes.reply).toMatch(/^<owner>\\u001b\[2J\\u202ered<\/owner>[\\u07]+$/);
    expect(escapes.reply).toHaveLength(256);
    expect(new Set(asked)).toEqual(new Set([undefined]));
  });

  test("three redirects are followed, and only to the same scheme, host and port", async () => {
    let strays = 0;
    const elsewhere = await webMock((_, response) => response.end(`${++strays}`));
    const port = await webMock(({ url }, response) => {
      const left = Number(url.slice(1));
      if (left === 0) return response.end(RED);
      const location = {
        "/loop": "/loop",
        "/port": `http://127.0.0.1:${elsewhere}/`,
        "/alias": `//localhost:${port}/0`,
        "/scheme": `https://127.0.0.1:${port}/0`,
        "/nonsense": "http://[",
      }[url];
      response
        .writeHead(302, { location: location ?? `http://127.0.0.1:${port}/${left - 1}` })
        .end();
    });
    const down = ["4", "loop", "port", "alias", "scheme", "nonsense"].map((id) => [
      id,
      [{ path: `/${id}` }, "protocol"],
    ]);
    await expectOutcomes(
      { service: "http", port },
      { 3: [{ path: "/3" }, "red"], ...Object.fromEntries(down) },
    );
    expect(strays).toBe(0);
  });
});

describeWith("openssl")("under TLS", () => {
  test("an endless body is cut off", async () => {
    const { cert, key } = site().certificate();
    const server = createTlsServer(
      { cert: readFileSync(cert), key: readFileSync(key) },
      (socket) => {
        socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
        flood(socket, "a");
      },
    );
    await expectOutcomes({}, { https: [{ port: await listening(server) }, "too_large"], honest });
  });
});

test("tcp's deadline is no idle timer", async () => {
  await expectOutcomes(
    {},
    { tcp: [{ port: await tcpMock(dripEvery(20)), text: "hello", timeout_ms: 1500 }, "mismatch"] },
  );
});

test("tcp stops reading at 64 KiB, and is up", async () => {
  const after = (bytes) =>
    tcpMock((socket) => {
      socket.write(RED.padStart(bytes));
      flood(socket, "a");
    });
  await expectOutcomes(
    { service: "tcp" },
    {
      inside: [{ port: await after(65_536) }, "red"],
      beyond: [{ port: await after(65_537) }, "unowned"],
    },
  );
});

test("floods after a fair greeting are cut off", async () => {
  const flooding = (greeting, text, first = "") =>
    lineMock(greeting, (_, socket) => {
      socket.write(first);
      flood(socket, text);
    });
  await expectOutcomes(
    {},
    {
      "smtp line": [
        { service: "smtp", ...MAIL, port: await flooding("220 hi\r\n", "a") },
        "too_large",
      ],
      "smtp blanks": [
        { service: "smtp", ...MAIL, port: await flooding("220 hi\r\n", "\n") },
        "too_large",
      ],
      "smtp blanks, under the byte cap": [
        { service: "smtp", ...MAIL, port: await lineMock("220 hi\r\n", () => "\n".repeat(5000)) },
        "too_large",
      ],
      "smtp lines": [
        {
          service: "smtp",
          ...MAIL,
          port: await flooding("220 hi\r\n", `250-${"a".repeat(99)}\r\n`),
        },
        "too_large",
      ],
      "ftp line": [{ service: "ftp", port: await flooding("220 hi\r\n", "a") }, "too_large"],
      "imap line": [
        { service: "imap", ...LOGIN, port: await flooding("* OK hi\r\n", "a") },
        "too_large",
      ],
      "imap nonsense": [
        { service: "imap", ...LOGIN, port: await flooding("* OK hi\r\n", "(\n") },
        "too_large",
      ],
      "imap tokens": [
        {
          service: "imap",
          ...LOGIN,
          port: await flooding("* OK hi\r\n", `* 1 FETCH (${"a ".repeat(20_000)})\r\n`),
        },
        "too_large",
      ],
      "imap literal": [
        {
          service: "imap",
          ...LOGIN,
          port: await flooding("* OK hi\r\n", "a", "* 1 FETCH (BODY[] {900000000}\r\n"),
        },
        "too_large",
      ],
      honest,
    },
  );
});

test("a greeting may have 8 KiB, and no more", async () => {
  const greeting = (bytes) =>
    lineMock(`${`220 ${RED}`.padEnd(bytes - 2)}\r\n`, (line) =>
      line === "DATA" ? "354 go" : /^(EHLO|MAIL|RCPT|\.$)/.test(line) && "250 ok",
    );
  await expectOutcomes(
    { service: "smtp", ...MAIL },
    {
      fits: [{ port: await greeting(8192) }, "red"],
      over: [{ port: await greeting(8193) }, "too_large"],
    },
  );
});

test("ftp ignores the address in a passive reply", async () => {
  const data = await tcpMock((socket) => socket.end("a listing\r\n"));
  const port = await lineMock(`220 ${RED}\r\n`, (line) => {
    if (line === "EPSV") return "500 no";
    // Nothing listens at this other loopback address.
    if (line === "PASV") return `227 (127,0,0,2,${data >> 8},${data & 255})`;
    return line.startsWith("LIST") ? "150 here\r\n226 done" : "230 ok";
  });
  await expectOutcomes({}, { ftp: [{ port }, "red"] });
});

test("a service that repeats the password does not get it printed", async () => {
  const ftp = await lineMock("220 hi\r\n", (line) =>
    line.startsWith("USER") ? "331 more" : `530 ${line}`,
  );
  const smtp = await lineMock("220 hi\r\n", (line) =>
    line.startsWith("EHLO") ? "250-hi\r\n250 AUTH PLAIN" : `535 ${line}`,
  );
  const imap = await lineMock("* OK hi\r\n", (line) =>
    line.includes("LOGIN")
      ? line.replace(" ", " NO ")
      : `* CAPABILITY IMAP4rev1\r\n${line.split(" ")[0]} OK done`,
  );
  const results = await expectOutcomes(LOGIN, {
    ftp: [{ port: ftp }, "auth"],
    smtp: [{ port: smtp, ...MAIL }, "auth"],
    imap: [{ port: imap }, "auth"],
  });
  for (const { reply } of Object.values(results))
    expect(reply).toMatch(/(PASS |PLAIN |"scorer" ")•••"?$/);
});

test("ssh logs in with a password by either method, and offers no compression", async () => {
  const { private: hostKey } = ssh2.utils.generateKeyPairSync("ecdsa", { bits: 256 });
  const sshMock = (method, algorithms) =>
    listening(
      new ssh2.Server({ hostKeys: [hostKey], banner: RED, algorithms }, (client) =>
        client
          .on("error", () => {})
          .on("authentication", (login) => {
            const judge = (given) => (given === PASSWORD ? login.accept() : login.reject([method]));
            if (login.method !== method) login.reject([method]);
            else if (method === "password") judge(login.password);
            else login.prompt("Password:", ([given]) => judge(given));
          }),
      ),
    );
  await expectOutcomes(
    { service: "ssh", ...LOGIN },
    {
      password: [{ port: await sshMock("password") }, "red"],
      keyboard: [{ port: await sshMock("keyboard-interactive") }, "red"],
      wrong: [{ port: await sshMock("password"), password: "wrong" }, "auth"],
      compressing: [
        { port: await sshMock("password", { compress: ["zlib@openssh.com"] }) },
        "protocol",
      ],
    },
  );
});
