import { getDiffieHellman } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { describeWith, programPath } from "@redoubt/runner/testing/bundles";
import { ACCOUNT, freePorts, site } from "../testing/debian.ts";
import { expectOutcomes } from "../testing/games.ts";

const RED = "<owner>red</owner>";
const BLUE = "<owner>Blue</owner>";

const ZOE = "<owner>Zoë</owner>";
const WITH_ZOE = { game: { teams: ["red", "blue", "Zoë"] } };
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

describeWith("nginx", "openssl")("nginx", () => {
  function nginx({ folder, write, start }, servers, lastPort) {
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
      (kind) => `${kind}_temp_path ${folder};`,
    );
    const config = `daemon off; pid nginx.pid; events {}
      http { access_log off; gzip on; gzip_min_length 1; root www; ${temporary.join(" ")} ${servers} }`;
    return start(
      "nginx",
      ["-p", folder, "-e", "stderr", "-c", write("nginx.conf", config)],
      lastPort,
    );
  }

  test("TLS 1.0 and 1.1, with weak keys", async () => {
    const place = site();
    const { cert, key } = place.certificate("old", "rsa:1024 -sha1");
    place.run("openssl", "dhparam", "-dsaparam", "-out", "dh.pem", "1024");
    place.write("www/index.html", RED);
    const kinds = [
      ["TLSv1", "AES128-SHA"],
      ["TLSv1.1", "ECDHE-RSA-AES128-SHA"],
      ["TLSv1", "DHE-RSA-AES256-SHA"],
      ["TLSv1.2", "DHE-RSA-AES128-GCM-SHA256"],
      ["TLSv1", "ADH-AES128-SHA"],
    ];
    const ports = await freePorts(kinds.length);
    const servers = kinds.map(
      ([version, cipher], index) =>
        `server { listen 127.0.0.1:${ports[index]} ssl; ssl_protocols ${version}; ssl_ciphers ${cipher}:@SECLEVEL=0;
          ssl_certificate ${cert}; ssl_certificate_key ${key}; ssl_dhparam dh.pem; }`,
    );
    await nginx(place, servers.join(" "), ports.at(-1));
    await expectOutcomes(
      { service: "https" },
      {
        ...Object.fromEntries(kinds.map((kind, index) => [kind, [{ port: ports[index] }, "red"]])),
        trusted: [{ port: ports[2], ca_file: cert }, "red"],
        untrusted: [{ port: ports[2], ca_file: place.certificate().cert }, "tls"],
        "anonymous, where a certificate is due": [{ port: ports[4], ca_file: cert }, "tls"],
      },
    );
  });

  test("sites that want a browser, a cookie or their name, and pages in other encodings", async () => {
    const place = site();
    const [port, secure] = await freePorts(2);
    const { cert, key } = place.certificate();
    const latin1 = (text) => Buffer.from(text, "latin1");
    const pages = {
      "utf-8": ZOE,
      decomposed: ZOE.normalize("NFD"),
      "utf-16le": utf16(ZOE),
      "utf-16be": utf16(ZOE).swap16(),
      "latin-1/by-header": latin1(ZOE),
      "latin-1/marked-otherwise": `\ufeff${ZOE}`,
      "by-meta": latin1(`<meta charset="iso-8859-1">${ZOE}`),
      "by-declaration.xml": latin1(`<?xml version="1.0" encoding="ISO-8859-1"?>${ZOE}`),
    };
    for (const [name, page] of Object.entries(pages)) place.write(`www/${name}`, page);
    place.write("www/misspelt", "<owner>Zoe</owner>");
    place.write("www/folder/index.html", BLUE);
    const listen = `listen 127.0.0.1:${port}; listen 127.0.0.1:${secure} ssl;`;
    await nginx(
      place,
      `ssl_certificate ${cert}; ssl_certificate_key ${key}; default_type text/html; types { text/xml xml; }
      server { ${listen} ssl_reject_handshake on;
        location /latin-1 { charset iso-8859-1; }
        location /browsers { if ($http_user_agent = "") { return 403; } if ($http_accept = "") { return 406; } return 200 "${RED}"; }
        location /token { if ($http_authorization != "Bearer open") { return 401; } return 200 "${RED}"; }
        location /session { if ($cookie_id = 7) { return 200 "${RED}"; } add_header Set-Cookie "id=7; HttpOnly"; return 302 /session; }
        location /moved { return 302 /café; }
        location /café { return 200 "${RED}"; } }
      server { ${listen} server_name shop.test;
        location = / { return 200 "${BLUE}"; }
        location /home { return 302 $scheme://shop.test/; }
        location /away { return 302 $scheme://other.test/; } }`,
      secure,
    );

    const headers = { host: "shop.test" };
    const byName = {
      named: [{ headers }, "blue"],
      "redirected to its name": [{ headers, path: "/home" }, "blue"],
      "redirected to its name and port": [{ headers, path: "/folder" }, "blue"],
      "redirected to another name": [{ headers, path: "/away" }, "protocol"],
    };
    const { misspelt } = await expectOutcomes(
      { service: "http", port },
      {
        ...byName,
        ...Object.fromEntries(
          Object.keys(pages).map((name) => [name, [{ path: `/${name}`, text: "Zoë" }, "Zoë"]]),
        ),
        browsers: [{ path: "/browsers" }, "red"],
        token: [{ path: "/token", headers: { Authorization: "Bearer open" } }, "red"],
        session: [{ path: "/session", headers: { Cookie: "mine=1" } }, "red"],
        moved: [{ path: "/moved" }, "red"],
        misspelt: [{ path: "/misspelt" }, "unowned"],
      },
      WITH_ZOE,
    );
    expect(misspelt.note).toBe("its claim names no team: Zoe");
    await expectOutcomes(
      { service: "https", port: secure, ca_file: cert },
      { ...byName, unnamed: [{}, "tls"] },
    );
  });

  test("http and https", async () => {
    const place = site();
    const { write, certificate } = place;
    const [port, secure, closed] = await freePorts(3);
    const { cert, key } = certificate();
    write("www/index.html", `Hello World ${RED} ${BLUE}`);
    write("www/plain/index.html", "Hello World, held by [blue]");
    write("www/big", "x".repeat(2 ** 20 + 1));
    const server = `server { listen 127.0.0.1:${port}; listen 127.0.0.1:${secure} ssl;
      ssl_certificate ${cert}; ssl_certificate_key ${key}; }`;
    await nginx(place, server, secure);

    const cases = {
      owned: [{ text: "Hello World" }, "red"],
      "unowned, after a redirect": [{ path: "/plain" }, "unowned"],
      "own pattern": [{ path: "/plain/", owner_regex: "by \\[(\\w+)\\]" }, "blue"],
      "text in another case": [{ text: "hello world" }, "mismatch"],
      missing: [{ path: "/missing" }, "protocol"],
      big: [{ path: "/big" }, "too_large"],
      closed: [{ port: closed }, "refused"],
    };
    await expectOutcomes({ service: "http", port }, cases);
    await expectOutcomes(
      { service: "https", port: secure },
      {
        ...cases,
        trusted: [{ ca_file: cert }, "red"],
        untrusted: [{ ca_file: certificate("other").cert }, "tls"],
        "no TLS": [{ port }, "tls"],
      },
    );
    await expectOutcomes(
      { service: "https", port: secure },
      { "another name": [{ ca_file: cert }, "tls"], unverified: [{}, "red"] },
      { host: "localhost" },
    );
  });
});

describeWith("java", "openssl")("Java", () => {
  test("Diffie-Hellman of 768 bits, as it had until Java 8", async () => {
    const { write, run, certificate, start } = site();
    const [port] = await freePorts(1);
    const { cert, key } = certificate("server", "rsa:2048");
    run(
      "openssl",
      ...`pkcs12 -export -in ${cert} -inkey ${key} -out keys.p12 -passout pass:letmein`.split(" "),
    );
    const source = `import javax.net.ssl.*;
      class Old { public static void main(String[] args) throws Exception {
        java.security.Security.setProperty("jdk.tls.disabledAlgorithms", "");
        var server = (SSLServerSocket) SSLServerSocketFactory.getDefault()
          .createServerSocket(${port}, 9, java.net.InetAddress.getByName("127.0.0.1"));
        server.setEnabledProtocols(new String[] {"TLSv1"});
        server.setEnabledCipherSuites(new String[] {"TLS_DHE_RSA_WITH_AES_128_CBC_SHA", "TLS_RSA_WITH_AES_128_CBC_SHA"});
        while (true) try (var client = server.accept()) {
          client.getInputStream().read(new byte[9999]);
          client.getOutputStream().write("HTTP/1.0 200 OK\\r\\n\\r\\n${RED}".getBytes());
        } catch (java.io.IOException refused) {}
      } }`;
    const properties = [
      ...["javax.net.ssl.keyStore=keys.p12", "javax.net.ssl.keyStorePassword=letmein"],
      ...["jdk.tls.ephemeralDHKeySize=legacy", "jsse.enableFFDHE=false"],
    ];
    await start(
      "java",
      [...properties.map((each) => `-D${each}`), write("Old.java", source)],
      port,
    );
    await expectOutcomes({}, { https: [{ port }, "red"] });
  });
});

describeWith(
  "sshd",
  "openssl",
  "bubblewrap",
)("OpenSSH", () => {
  const { path, read, write, run, start } = site();
  const login = { username: "player", key_file: path("user") };
  let binds;
  beforeAll(() => {
    const keys = { host: "ed25519", second: "ecdsa", user: "ed25519", stranger: "ed25519" };
    for (const [name, type] of Object.entries({ ...keys, old: "rsa -b 1024" }))
      run("ssh-keygen", "-q", "-t", ...type.split(" "), "-N", "", "-f", name);
    // These servers see a list of accounts of their own, and the system's stays as it is.
    const accounts = {
      passwd: `player:x:${ACCOUNT.uid}:${ACCOUNT.gid}::/:/bin/sh\n`,
      shadow: `player:${`${run("openssl", "passwd", "-6", "letmein")}`.trim()}:::::::\n`,
    };
    binds = Object.entries(accounts).flatMap(([name, text]) => [
      "--ro-bind",
      write(name, text),
      `/etc/${name}`,
    ]);
  });

  function sshd(port, ...lines) {
    const usual = `ListenAddress 127.0.0.1:${port}\nAuthorizedKeysFile ${path("user.pub")}\nPidFile none\nStrictModes no\nMaxStartups 100`;
    const server = [
      programPath("sshd"),
      "-D",
      "-e",
      "-f",
      write(`${port}.conf`, [usual, ...lines].join("\n")),
    ];
    return start("bwrap", ["--dev-bind", "/", "/", ...binds, ...server], port);
  }

  test("old algorithms, and no SFTP", async () => {
    // Node does not know this group with this generator, and would test the prime for a minute or more.
    const moduli = write(
      "moduli",
      `20000101000000 2 6 100 8191 5 ${getDiffieHellman("modp18").getPrime("hex")}\n`,
    );
    const kinds = [
      ["diffie-hellman-group1-sha1", "3des-cbc", "hmac-md5"],
      ["diffie-hellman-group14-sha1", "aes128-cbc", "hmac-sha1-96"],
      ["diffie-hellman-group-exchange-sha1", "aes256-cbc", "hmac-sha1"],
      ["diffie-hellman-group-exchange-sha256", "aes256-ctr", "hmac-sha2-512"],
    ];
    const ports = await freePorts(kinds.length);
    const old = `HostKey ${path("old")}\nHostKeyAlgorithms ssh-rsa\nModuliFile ${moduli}\nBanner ${write("old-banner", RED)}`;
    for (const [index, [kex, cipher, mac]] of kinds.entries())
      await sshd(ports[index], old, `KexAlgorithms ${kex}\nCiphers ${cipher}\nMACs ${mac}`);
    const { file } = await expectOutcomes(
      { service: "ssh", ...login, host_key: read("old.pub") },
      {
        ...Object.fromEntries(kinds.map(([kex], index) => [kex, [{ port: ports[index] }, "red"]])),
        file: [{ port: ports[1], owner_file: write("claim.txt", BLUE) }, "unowned"],
      },
    );
    expect(file.note).toMatch(/^"owner_file" needs SFTP, which the server does not offer/);
  });

  test("ssh", async () => {
    const [port, bare, wordy, closed] = await freePorts(4);
    await sshd(
      port,
      `ListenAddress 127.0.0.1:${bare}\nListenAddress 127.0.0.1:${wordy}`,
      `HostKey ${path("host")}\nHostKey ${path("second")}\nSubsystem sftp internal-sftp`,
      `Match LocalPort ${port}\nBanner ${write("banner", `Keep out\n${RED}\n`)}`,
      `Match LocalPort ${wordy}\nBanner ${write("long", "word\n".repeat(2000))}`,
    );

    const results = await expectOutcomes(
      { service: "ssh", port },
      {
        "owned, with no account": [{}, "red"],
        unowned: [{ port: bare }, "unowned"],
        login: [login, "red"],
        "owner file": [{ ...login, owner_file: write("owner.txt", BLUE) }, "blue"],
        "owner file in UTF-16": [{ ...login, owner_file: write("wide.txt", utf16(BLUE)) }, "blue"],
        "no owner file": [{ ...login, owner_file: path("missing") }, "unowned"],
        "endless owner file": [{ ...login, owner_file: "/dev/zero" }, "too_large"],
        "wrong key": [{ ...login, key_file: path("stranger") }, "auth"],
        password: [{ username: "player", password: "letmein" }, "red"],
        "wrong password": [{ username: "player", password: "wrong" }, "auth"],
        "known host": [{ host_key: read("host.pub") }, "red"],
        "known by its second key": [{ host_key: read("second.pub") }, "red"],
        "unknown host": [{ host_key: read("stranger.pub") }, "tls"],
        "long banner": [{ port: wordy }, "too_large"],
        closed: [{ port: closed }, "refused"],
      },
    );
    expect(results["no owner file"].note).toBe('"owner_file" cannot be read: No such file');
  });
});

describeWith("exim4", "openssl")("Exim", () => {
  const OLD_TLS = ":-VERS-ALL:+VERS-TLS1.0:%DISABLE_SAFE_RENEGOTIATION";

  test("smtp", async () => {
    const { path, write, certificate, start } = site();
    const [port, bare, old, implicit, closed] = await freePorts(5);
    const { cert, key } = certificate();
    const config = `
      exim_user = ${ACCOUNT.uid}
      exim_group = ${ACCOUNT.gid}
      primary_hostname = mail.test
      spool_directory = ${path("spool")}
      log_file_path = ${path("%s.log")}
      pid_file_path = ${path("pid")}
      keep_environment =
      local_interfaces = 127.0.0.1
      daemon_smtp_ports = ${port} : ${bare} : ${old} : ${implicit}
      tls_on_connect_ports = ${implicit}
      tls_certificate = ${cert}
      tls_privatekey = ${key}
      smtp_banner = mail.test \${if eq{$received_port}{${bare}}{ready}{ready\\n${RED}}}
      tls_require_ciphers = NORMAL\${if eq{$received_port}{${old}}{${OLD_TLS}}}
      queue_only
      acl_smtp_rcpt = accept domains = mail.test
      begin authenticators
      plain:
        driver = plaintext
        public_name = PLAIN
        server_condition = \${if eq{$auth2 $auth3}{scorer letmein}}`;
    await start("exim4", ["-bdf", "-C", write("exim.conf", config)], implicit);

    const results = await expectOutcomes(
      { service: "smtp", port, from: "scorer@mail.test", to: "box@mail.test" },
      {
        owned: [{}, "red"],
        unowned: [{ port: bare }, "unowned"],
        login: [{ username: "scorer", password: "letmein" }, "red"],
        starttls: [{ tls: "starttls", ca_file: cert }, "red"],
        implicit: [{ tls: "implicit", port: implicit }, "red"],
        "TLS 1.0, without safe renegotiation": [{ tls: "starttls", port: old }, "red"],
        untrusted: [{ tls: "starttls", ca_file: certificate("other").cert }, "tls"],
        "wrong password": [{ username: "scorer", password: "wrong" }, "auth"],
        "no relaying": [{ to: "box@elsewhere.test" }, "protocol"],
        closed: [{ port: closed }, "refused"],
      },
    );
    const queued = readdirSync(path("spool/input")).filter((name) => name.endsWith("-H"));
    expect(queued).toHaveLength(Object.values(results).filter(({ up }) => up).length);
  });
});

describeWith("dovecot", "openssl")("Dovecot", () => {
  async function dovecot(greeting) {
    const { path, write, run, certificate, start } = site();
    const [port, implicit] = await freePorts(2);
    const { cert, key } = certificate();
    write(
      "mail/full/cur/1.mail:2,",
      `Subject: ${BLUE}\n${"X-Padding: past every cap\n".repeat(50_000)}\n${BLUE}\n`,
    );
    const config = `
      base_dir = ${path("run")}
      state_dir = ${path("state")}
      log_path = ${path("log")}
      protocols = imap
      listen = 127.0.0.1
      login_greeting = ${greeting}
      default_internal_user = ${ACCOUNT.username}
      default_login_user = ${ACCOUNT.username}
      default_internal_group = ${`${run("id", "-gn")}`.trim()}
      first_valid_uid = 1
      auth_failure_delay = 0
      ssl_cert = <${cert}
      ssl_key = <${key}
      mail_location = maildir:${path("mail/%u")}
      passdb {\n driver = static\n args = password=letmein\n }
      userdb {\n driver = static\n args = uid=${ACCOUNT.uid} gid=${ACCOUNT.gid}\n }
      service anvil {\n chroot =\n unix_listener anvil-auth-penalty {\n mode = 0\n }\n }
      service imap-login {
        chroot =
        inet_listener imap {\n port = ${port}\n }
        inet_listener imaps {\n port = ${implicit}\n }
      }`;
    await start("dovecot", ["-F", "-c", write("dovecot.conf", `${config}\n`)], port);
    return { port, implicit, cert, other: certificate("other").cert, mail: path("mail/full/cur") };
  }

  test("imap", async () => {
    const { port, implicit, cert, other, mail } = await dovecot(`Ready ${RED}`);
    const bare = await dovecot("Ready");
    const [closed] = await freePorts(1);
    await expectOutcomes(
      { service: "imap", port, username: "full", password: "letmein" },
      {
        owned: [{}, "red"],
        "empty mailbox": [{ username: "empty" }, "red"],
        "unowned, whatever the mail says": [{ port: bare.port }, "unowned"],
        starttls: [{ tls: "starttls", ca_file: cert }, "red"],
        implicit: [{ tls: "implicit", port: implicit }, "red"],
        untrusted: [{ tls: "starttls", ca_file: other }, "tls"],
        "wrong password": [{ password: "wrong" }, "auth"],
        "no such mailbox": [{ mailbox: "Missing" }, "protocol"],
        closed: [{ port: closed }, "refused"],
      },
    );
    // Reading it would have added the flag S.
    expect(readdirSync(mail)).toEqual(["1.mail:2,"]);
  });
});

describeWith("socat")("socat", () => {
  test("tcp", async () => {
    const { start } = site();
    const [port, closed] = await freePorts(2);
    await start("socat", [`TCP-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr`, "PIPE"], port);
    await expectOutcomes(
      { service: "tcp", port },
      {
        owned: [{ send: `ping ${RED}\n`, text: "ping" }, "red"],
        unowned: [{ send: "ping\n", text: "ping" }, "unowned"],
        "only connects": [{ timeout_ms: 3000 }, "unowned"],
        "other text": [{ send: "ping\n", text: "pong", timeout_ms: 3000 }, "mismatch"],
        closed: [{ port: closed }, "refused"],
      },
    );
  });

  test("scripts that are slow, that never stop, or that end lines with a bare line feed", async () => {
    const { write, start } = site();
    async function script(text) {
      const [port] = await freePorts(1);
      const listen = `TCP-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr`;
      await start("socat", [listen, `EXEC:sh ${write(`${port}.sh`, text)}`], port);
      return port;
    }
    const page = async (head) => ({
      service: "http",
      port: await script(`sed -n '/^.$/q'; printf 'HTTP/1.0 200 OK${head}${RED}'`),
    });
    await expectOutcomes(
      { service: "tcp" },
      {
        "slow to begin": [{ port: await script(`sleep 1.5; echo '${RED}'`) }, "red"],
        "slow after a greeting": [
          { port: await script(`echo hi; sleep 1.5; echo 'pong ${RED}'`), text: "pong" },
          "red",
        ],
        "never silent": [
          { port: await script(`while echo '${RED}'; do sleep 0.2; done`), timeout_ms: 4000 },
          "red",
        ],
        "UTF-16": [{ port: await script(`cat ${write("wide", utf16(RED))}`) }, "red"],
        "bare line feeds": [await page("\\nContent-Type: text/html\\n\\n"), "red"],
        "mixed line ends": [await page("\\r\\nServer: old\\n\\r\\n"), "red"],
        "a folded header": [await page("\\r\\nServer: very\\r\\n old\\r\\n\\r\\n"), "red"],
      },
    );
  });
});

describeWith("vsftpd", "openssl")("vsftpd", () => {
  test("ftp", async () => {
    const { path, write, certificate, start } = site();
    const [port, bare, implicit, closed] = await freePorts(4);
    const { cert, key } = certificate();
    write("files/note.txt", `Hello World ${BLUE}`);
    write("files/wide.txt", utf16("Hello World"));
    write("files/big", "x".repeat(2 ** 20 + 1));
    async function vsftpd(on, ...more) {
      const config = [
        ...[
          "listen=YES",
          "listen_address=127.0.0.1",
          `listen_port=${on}`,
          "run_as_launching_user=YES",
        ],
        ...[
          "anonymous_enable=YES",
          `anon_root=${path("files")}`,
          "seccomp_sandbox=NO",
          "isolate=NO",
          "isolate_network=NO",
        ],
        ...more,
      ];
      await start("vsftpd", [write(`${on}.conf`, `${config.join("\n")}\n`)], on);
    }
    const secure = [
      "ssl_enable=YES",
      "allow_anon_ssl=YES",
      `rsa_cert_file=${cert}`,
      `rsa_private_key_file=${key}`,
    ];
    await vsftpd(port, ...secure, `banner_file=${write("banner", `Welcome\n${RED}\n`)}`);
    await vsftpd(implicit, ...secure, "implicit_ssl=YES", `ftpd_banner=${RED}`);
    await vsftpd(bare, "cmds_denied=EPSV");

    const note = { file: "note.txt", text: "Hello World" };
    await expectOutcomes(
      { service: "ftp", port },
      {
        owned: [note, "red"],
        listing: [{}, "red"],
        "UTF-16": [{ ...note, file: "wide.txt" }, "red"],
        "unowned, with PASV only": [{ ...note, port: bare }, "unowned"],
        starttls: [{ ...note, tls: "starttls", ca_file: cert }, "red"],
        implicit: [{ ...note, tls: "implicit", port: implicit }, "red"],
        "no TLS": [{ tls: "starttls", port: bare }, "tls"],
        untrusted: [{ tls: "starttls", ca_file: certificate("other").cert }, "tls"],
        "other text": [{ ...note, text: "Goodbye" }, "mismatch"],
        "no such file": [{ file: "missing" }, "protocol"],
        big: [{ file: "big" }, "too_large"],
        "big, under TLS": [{ file: "big", tls: "starttls" }, "too_large"],
        "no such user": [{ username: "no-such-user", password: "wrong" }, "auth"],
        closed: [{ port: closed }, "refused"],
      },
    );
  });
});

describeWith("dnsmasq")("dnsmasq", () => {
  const relays = [];
  afterAll(() => relays.map((relay) => relay.close()));

  /** A bad network before a name server. `delayOf` gives Infinity for a query that is lost. */
  async function relayTo(port, delayOf) {
    const relay = createSocket("udp4");
    const askers = new Map();
    relays.push(relay);
    relay.on("message", (packet, from) => {
      const id = packet.readUInt16BE();
      if (from.port === port) return relay.send(packet, askers.get(id), "127.0.0.1");
      askers.set(id, from.port);
      const delay = delayOf(packet.toString("latin1").toLowerCase(), askers.size);
      if (delay === Infinity) return;
      const timer = setTimeout(() => relay.send(packet, port, "127.0.0.1"), delay);
      relay.once("close", () => clearTimeout(timer));
    });
    await once(relay.setMaxListeners(0).bind(0, "127.0.0.1"), "listening");
    return relay.address().port;
  }

  test("dns", async () => {
    const { write, start } = site();
    const [port, closed] = await freePorts(2);
    const config = [
      ...[
        `port=${port}`,
        "listen-address=127.0.0.1",
        "bind-interfaces",
        "no-resolv",
        "no-hosts",
        "local=/game.test/",
      ],
      ...["host-record=www.game.test,192.0.2.10,2001:db8::1", "mx-host=game.test,mail.game.test"],
      ...[
        `txt-record=owner.game.test,"<owner>r","ed</owner>"`,
        "srv-host=_a._tcp.game.test,www.game.test,9",
      ],
      `txt-record=zoe.game.test,"${ZOE}"`,
      "cname=alias.game.test,www.game.test",
    ];
    await start(
      "dnsmasq",
      ["-k", "--pid-file=", "--log-facility=-", "-C", write("dnsmasq.conf", config.join("\n"))],
      port,
    );
    const lossy = await relayTo(port, (_, count) => (count % 3 === 0 ? 0 : Infinity));
    const slow = await relayTo(port, () => 1500);
    const deaf = await relayTo(port, (query) => (query.includes("owner") ? Infinity : 0));
    const { unanswered } = await expectOutcomes(
      { service: "dns", port, name: "www.game.test", owner_name: "owner.game.test" },
      {
        owned: [{ expect: "192.0.2.10" }, "red"],
        "not ASCII": [{ owner_name: "zoe.game.test" }, "Zoë"],
        "expects what is not ASCII": [{ type: "TXT", name: "zoe.game.test", expect: "Zoë" }, "red"],
        "two packets in three lost": [{ port: lossy }, "red"],
        slow: [{ port: slow }, "red"],
        unanswered: [{ port: deaf, timeout_ms: 3000 }, "unowned"],
        "no such record": [{ owner_name: "nobody.game.test" }, "unowned"],
        "no owner_name": [{ owner_name: undefined }, "unowned"],
        AAAA: [{ type: "AAAA", expect: "2001:DB8:0::1" }, "red"],
        MX: [{ type: "MX", name: "game.test", expect: "Mail.game.test." }, "red"],
        SRV: [{ type: "SRV", name: "_a._tcp.game.test", expect: "www.game.test" }, "red"],
        CNAME: [{ type: "CNAME", name: "alias.game.test", expect: "www.game.test" }, "red"],
        TXT: [{ type: "TXT", name: "owner.game.test", expect: "red" }, "red"],
        "part of an address": [{ expect: "192.0.2.1" }, "mismatch"],
        "no such name": [{ name: "missing.game.test" }, "mismatch"],
        closed: [{ port: closed }, "refused"],
      },
      WITH_ZOE,
    );
    expect(unanswered.note).toBe('the query for "owner_name" was not answered in time');
  });
});
