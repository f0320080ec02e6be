import { folderWith } from "@redoubt/sim-core/testing/folders";
import { describeWith, PYTHON, run } from "../testing/bundles.ts";

/** Five defenders that each run `code`, and then sleep. */
const running = (code, files = {}) =>
  run(
    folderWith({
      "submission.json": { name: "test", command: ["python3", "agent.py"] },
      "agent.py": `${code}
import redoubt
class Sleeper:
    def __init__(self, context):
        self.act = lambda *_: context.layout["sleep"]
if __name__ == "__main__":
    redoubt.run(Sleeper)
`,
      ...files,
    }),
    { python: PYTHON, episodes: 1, limits: { startupSeconds: 60 } },
  );

describeWith("bubblewrap", "python")("a confined program", () => {
  test("gets no memory that is not counted, and nothing that watches a file", async () => {
    const outcome = await running(`
import ctypes, fcntl, mmap, os, socket
libc = ctypes.CDLL(None)
def call(name, *args):
    if getattr(libc, name)(*args) < 0:
        raise OSError
attempts = {
    "memfd": lambda: call("memfd_create", b"m", 0),
    "System V memory": lambda: call("shmget", 0, 4096, 0o1600),
    "System V queue": lambda: call("msgget", 0, 0o1600),
    "shared mapping": lambda: mmap.mmap(-1, 4096),
    "shared zeros": lambda: call("mmap", None, 4096, 3, 1, os.open("/dev/zero", os.O_RDWR), 0),
    "large pipe": lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETPIPE_SZ, 2**20),
    "TCP": lambda: socket.socket(),
    "user namespace": lambda: call("unshare", 0x10000000),
    "io_uring": lambda: call("syscall", 425, 1, ctypes.create_string_buffer(120)),
    "inotify": lambda: call("inotify_init1", 0),
    "dnotify": lambda: fcntl.fcntl(os.open(".", 0), fcntl.F_NOTIFY, fcntl.DN_ACCESS),
    "lease": lambda: fcntl.fcntl(os.open("agent.py", 0), fcntl.F_SETLEASE, fcntl.F_RDLCK),
    "keyring": lambda: call("syscall", {"x86_64": 250, "aarch64": 219}[os.uname().machine], 0, -2, 1),
}
libc.mmap.restype = ctypes.c_long
for name, attempt in attempts.items():
    try:
        attempt()
        print(name)
    except OSError:
        pass`);
    expect(outcome).toMatchObject({ status: "ok", log: "" });
  });

  test("never meets another defender's lock", async () => {
    const outcome = await running(`
import fcntl, os, struct, sys
asking = lambda kind: struct.pack("hhqqi4x", kind, 0, 0, 0, 0)
for path in ["agent.py", os.__file__, "/bin/sh"]:
    held = os.open(path, os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
    for take in [fcntl.F_SETLK, fcntl.F_OFD_SETLK]:
        fcntl.fcntl(held, take, asking(fcntl.F_RDLCK))
        assert fcntl.fcntl(held, fcntl.F_GETLK, asking(fcntl.F_WRLCK))[0] == fcntl.F_UNLCK
open("/tmp/note", "w").close()
os.utime("/tmp/note", (7, 7))
assert os.stat("/tmp/note").st_mtime != 7`);
    expect(outcome).toMatchObject({ status: "ok", log: "" });
  });

  test("can still use processes, threads, shared memory, SQLite and Node", async () => {
    const outcome = await running(`
import asyncio, multiprocessing, shutil, sqlite3, subprocess
from multiprocessing import shared_memory
if __name__ == "__main__":
    with multiprocessing.Pool(1) as pool:
        assert pool.map(abs, [-1, -2]) == [1, 2]
    shared_memory.SharedMemory(create=True, size=4096).unlink()
    assert asyncio.run(asyncio.to_thread(int, "3")) == 3
    assert open(shutil.copy2("agent.py", "/tmp")).read() == open("agent.py").read()
    sqlite3.connect("/tmp/db").executescript("pragma journal_mode=wal; create table t(a)")
    subprocess.run(["node", "-e", "new worker_threads.Worker('require(\`child_process\`).execSync(\`true\`)', { eval: true })"], check=True)`);
    expect(outcome).toMatchObject({ status: "ok", log: "" });
  });
});
