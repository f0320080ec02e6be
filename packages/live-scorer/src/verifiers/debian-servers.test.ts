import { readdirSync } from "node:fs";
import { describeWith, programPath } from "@redoubt/runner/testing/bundles";
import { ACCOUNT, freePorts, site } from "../testing/debian.ts";
import { expectOutcomes } from "../testing/games.ts";

const RED = "<owner>red</owner>";
const BLUE = "<owner>Blue</owner>";

describeWith("nginx", "openssl")("nginx", () => {
  test("http and https", async () => {
    const { folder, write, certificate, start } = site();
    const [port, secure, closed] = await freePorts(3);
    const { cert, key } = certificate();
    write("www/index.html", `Hello World ${RED} ${BLUE}`);
    write("www/plain/index.html", "Hello World, held by [blue]");
    write("www/big", "x".repeat(2 ** 20 + 1));
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
      (kind) => `${kind}_temp_path ${folder};`,
    );
    const config = `daemon off; pid nginx.pid; events {}
      http { access_log off; gzip on; gzip_min_length 1; ${temporary.join(" ")}
        server { listen 127.0.0.1:${port}; listen 127.0.0.1:${secure} ssl; root www;
          ssl_certificate ${cert}; ssl_certificate_key ${key}; } }`;
    await start("nginx", ["-p", folder, "-e", "stderr", "-c", write("nginx.conf", config)], secure);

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

describeWith(
  "sshd",
  "openssl",
  "bubblewrap",
)("OpenSSH", () => {
  test("ssh", async () => {
    const { path, read, write, run, start } = site();
    const [port, bare, wordy, closed] = await freePorts(4);
    for (const [name, type] of Object.entries({
      host: "ed25519",
      second: "ecdsa",
      user: "ed25519",
      stranger: "ed25519",
    }))
      run("ssh-keygen", "-q", "-t", type, "-N", "", "-f", name);
    const config = [
      `ListenAddress 127.0.0.1:${port}\nListenAddress 127.0.0.1:${bare}\nListenAddress 127.0.0.1:${wordy}`,
      `HostKey ${path("host")}\nHostKey ${path("second")}\nAuthorizedKeysFile ${path("user.pub")}`,
      "PidFile none\nStrictModes no\nMaxStartups 100\nSubsystem sftp internal-sftp",
      `Match LocalPort ${port}\nBanner ${write("banner", `Keep out\n${RED}\n`)}`,
      `Match LocalPort ${wordy}\nBanner ${write("long", "word\n".repeat(2000))}`,
    ];
    // This server sees a list of accounts of its own, and the system's stays as it is.
    const accounts = {
      passwd: `player:x:${ACCOUNT.uid}:${ACCOUNT.gid}::/:/bin/sh\n`,
      shadow: `player:${`${run("openssl", "passwd", "-6", "letmein")}`.trim()}:::::::\n`,
    };
    const binds = Object.entries(accounts).flatMap(([name, text]) => [
      "--ro-bind",
      write(name, text),
      `/etc/${name}`,
    ]);
    const sshd = [programPath("sshd"), "-D", "-e", "-f", write("sshd_config", config.join("\n"))];
    await start("bwrap", ["--dev-bind", "/", "/", ...binds, ...sshd], port);

    const login = { username: "player", key_file: path("user") };
    await expectOutcomes(
      { service: "ssh", port },
      {
        "owned, with no account": [{}, "red"],
        unowned: [{ port: bare }, "unowned"],
        login: [login, "red"],
        "owner file": [{ ...login, owner_file: write("owner.txt", BLUE) }, "blue"],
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
  });
});

describeWith("exim4", "openssl")("Exim", () => {
  test("smtp", async () => {
    const { path, write, certificate, start } = site();
    const [port, bare, implicit, closed] = await freePorts(4);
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
      daemon_smtp_ports = ${port} : ${bare} : ${implicit}
      tls_on_connect_ports = ${implicit}
      tls_certificate = ${cert}
      tls_privatekey = ${key}
      smtp_banner = mail.test \${if eq{$received_port}{${bare}}{ready}{ready\\n${RED}}}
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
        "only connects": [{}, "unowned"],
        "other text": [{ send: "ping\n", text: "pong" }, "mismatch"],
        closed: [{ port: closed }, "refused"],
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
      "cname=alias.game.test,www.game.test",
    ];
    await start(
      "dnsmasq",
      ["-k", "--pid-file=", "--log-facility=-", "-C", write("dnsmasq.conf", config.join("\n"))],
      port,
    );
    await expectOutcomes(
      { service: "dns", port, name: "www.game.test", owner_name: "owner.game.test" },
      {
        owned: [{ expect: "192.0.2.10" }, "red"],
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
    );
  });
});
