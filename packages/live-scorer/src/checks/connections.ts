import { once } from "node:events";
import { Socket } from "node:net";
import { Down } from "./down.ts";

export const MAX_CHECK_BYTES = 2 ** 20;
/** TLS reads past `push`, straight from the socket's handle, so its bytes are counted on a timer. */
const METER_MILLISECONDS = 10;
/** Failures to connect that are this machine's, and not the target's. */
const OWN_FAULTS = ["EMFILE", "ENFILE", "ENOBUFS", "ENOMEM", "EADDRNOTAVAIL"];

class MeteredSocket extends Socket {
  constructor(private readonly onBytes: () => void) {
    super({ noDelay: true });
  }

  override push(chunk: unknown, encoding?: BufferEncoding): boolean {
    this.onBytes();
    return !this.destroyed && super.push(chunk, encoding);
  }
}

/** The sockets of one check: all to one address, and under one byte cap. */
export class Connections {
  private readonly sockets: Socket[] = [];
  private readonly timer = setInterval(() => this.meter(), METER_MILLISECONDS);

  constructor(
    private readonly address: string,
    private readonly signal: AbortSignal,
    private readonly fail: (down: Down) => void,
  ) {}

  async connect(port: number): Promise<Socket> {
    const { address: host, signal } = this;
    signal.throwIfAborted();
    // An error must not end the process while no client is listening yet.
    const socket = new MeteredSocket(() => this.meter()).on("error", () => {});
    this.sockets.push(socket);
    await once(socket.connect({ host, port }), "connect", { signal }).catch(({ code, message }) => {
      throw new Down(OWN_FAULTS.includes(code) ? "verifier_error" : "refused", message);
    });
    return socket;
  }

  meter(): void {
    const received = this.sockets.reduce((sum, { bytesRead }) => sum + (bytesRead ?? 0), 0);
    if (received > MAX_CHECK_BYTES) this.fail(new Down("too_large", "it sent over 1 MiB"));
  }

  close(): void {
    clearInterval(this.timer);
    for (const socket of this.sockets) socket.destroy();
  }
}
