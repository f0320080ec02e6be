// In a group exchange, the ssh server chooses the prime. Node would test it, which holds up every
// other check for seconds or minutes, and gains nothing: the server knows the session's key anyway.

import { randomBytes } from "node:crypto";
import type { Client } from "ssh2";

const MOST_PRIME_BYTES = 1 + 8192 / 8;
const EXPONENT_BYTES = 64;

const numberOf = (bytes: Buffer) => BigInt(`0x0${bytes.toString("hex")}`);

function bytesOf(number: bigint): Buffer {
  const hex = number.toString(16);
  return Buffer.from(hex.length % 2 === 0 ? hex : `0${hex}`, "hex");
}

function power(base: Buffer, exponent: Buffer, prime: Buffer): Buffer {
  const modulus = numberOf(prime);
  const factor = numberOf(base) % modulus;
  let result = 1n;
  for (const bit of numberOf(exponent).toString(2)) {
    result = (result * result) % modulus;
    if (bit === "1") result = (result * factor) % modulus;
  }
  return bytesOf(result);
}

function groupOf(prime: Buffer, generator: Buffer) {
  if (prime.length > MOST_PRIME_BYTES) throw new Error("its prime has over 8,192 bits");
  const exponent = randomBytes(EXPONENT_BYTES);
  return {
    _public: power(generator, exponent, prime),
    _dh: {
      getPrime: () => prime,
      getGenerator: () => generator,
      computeSecret: (theirs: Buffer) => power(theirs, exponent, prime),
    },
  };
}

/** Inside a client that has begun to connect, since ssh2 has no option for it. */
export function skipPrimeTests(client: Client): void {
  let exchange: { type: string } | undefined;
  Object.defineProperty((client as unknown as { _protocol: object })._protocol, "_kex", {
    get: () => exchange,
    set(next: typeof exchange) {
      exchange = next;
      if (next?.type !== "groupex") return;
      Object.assign(next, {
        // Old servers have no larger primes.
        _minBits: 1024,
        _prefBits: 2048,
        setDHParams: (prime: Buffer, generator: Buffer) =>
          Object.assign(next, groupOf(prime, generator)),
      });
    },
  });
}
