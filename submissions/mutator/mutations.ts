import type { AgentContext } from "redoubt";

const EDGE_BYTES = [0, 1, 2, 3, 4, 6, 8, 16, 32, 64, 127, 128, 255];

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** Returns what makes a changed copy of an input. An input is a list of dictionary entries. */
export function createMutator(
  { tokens, inputSize, constants }: AgentContext<"coverage">["layout"],
  random: () => number,
) {
  const spellings = [
    ...tokens.map((token) => [...token]),
    ...Array.from({ length: 256 }, (_, byte) => [byte]),
  ];
  const below = (count: number) => Math.floor(random() * count);
  /** Mostly small. */
  const few = (count: number) => below(below(count) + 1);
  const entryOf = (byte: number) => tokens.length + (byte & 255);
  const wordOf = (value: number) => [24, 16, 8, 0].map((shift) => entryOf(value >> shift));

  function overwrite(input: number[], at: number, entries: number[]): void {
    let place = Math.min(at, input.length);
    for (const entry of entries) input[place++] = entry;
  }

  /** Many formats are records of a length, a tag, data and a CRC-32. This makes the one with that tag whole. */
  function sealRecord(input: number[], tag: number, length: number): void {
    while (input.length <= tag + length) input.push(entryOf(0));
    let crc = -1;
    let bytes = 0;
    for (let at = tag; at <= tag + length; at++) {
      for (const byte of spellings[input[at]]) crc = CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8);
      bytes += spellings[input[at]].length;
    }
    overwrite(input, tag - 4, wordOf(bytes - spellings[input[tag]].length));
    overwrite(input, tag + 1 + length, wordOf(~crc));
  }

  /** Mends the checksum of every record whose stated length fits. */
  function resealRecords(input: number[]): void {
    for (let tag = 4; tag < input.length; tag++) {
      const length = input[tag - 1] - tokens.length;
      const isRecord = input[tag] < tokens.length && input[tag - 2] === entryOf(0) && length >= 0;
      if (isRecord && tag + length < input.length) sealRecord(input, tag, length);
    }
  }

  type Mutation = (input: number[], at: number, other: readonly number[]) => void;
  const onBytes: Mutation[] = [
    (input, at) => overwrite(input, at, [entryOf(below(256))]),
    (input, at) => overwrite(input, at, [entryOf(below(256))]),
    (input, at) => overwrite(input, at, [entryOf(EDGE_BYTES[below(EDGE_BYTES.length)])]),
    (input, at) => overwrite(input, at, [entryOf((input[at] ?? 0) - tokens.length + below(9) - 4)]),
    (input, at) => overwrite(input, at, wordOf(few(40))),
    (input, at) => input.splice(at, 0, ...Array(1 + few(8)).fill(entryOf(below(2) * below(256)))),
    (input, at) => input.splice(at, 1 + few(8)),
    (input, at, other) => overwrite(input, at, other.slice(at, at + 1 + few(32))),
  ];
  const onTokens: Mutation[] = [
    (input, at) => overwrite(input, few(at + 1), [few(tokens.length)]),
    (input, at) => input.splice(at, 0, below(tokens.length)),
    (input) => {
      // A new record, after a token or after a whole record.
      const starts: number[] = [];
      for (let at = 0; at < input.length; at++)
        if (input[at] < tokens.length) starts.push(at + 1, at + 5 + input[at - 1] - tokens.length);
      const at = Math.min(input.length, Math.max(0, starts[below(starts.length)] || 0));
      const data = Array.from({ length: below(17) }, () => entryOf(below(2) * few(9)));
      input.splice(
        at,
        0,
        ...wordOf(0),
        below(2) ? few(tokens.length) : below(tokens.length),
        ...data,
        ...wordOf(0),
      );
      sealRecord(input, at + 4, data.length);
    },
  ];
  const words = [
    ...constants.map((bytes) => [...bytes].map(entryOf)),
    ...Array.from(tokens.keys(), (token) => [token]),
  ];
  const word = () => words[below(words.length)];
  function pieceOf(input: readonly number[]): number[] {
    const start = below(input.length);
    return input.slice(start, start + 1 + few(32));
  }
  const onWords: Mutation[] = [
    (input, at) => overwrite(input, at, word()),
    (input, at) => input.splice(at, 0, ...word()),
    (input, at) => input.splice(at, few(4), ...word(), ...word()),
    (input, at) => overwrite(input, at, [entryOf(32 + below(95))]),
    (input, at) => input.splice(at, 0, ...pieceOf(input)),
    (input, at, other) => input.splice(at, few(8), ...pieceOf(other)),
    (input, at) => input.splice(at, below(input.length - at)),
  ];

  // With no constants to go by, tokens are taken for the tags of records.
  const isRecords = tokens.length > 0 && constants.length === 0;
  const mutations = [
    ...onBytes,
    ...(isRecords ? [...onTokens, onTokens[2]] : []),
    ...(constants.length > 0 ? [...onWords, ...onWords] : []),
  ];

  return (parent: readonly number[], other: readonly number[]): number[] => {
    const input = [...parent];
    do {
      const at = below(2) ? few(input.length) : below(input.length + 1);
      mutations[below(mutations.length)](input, at, other);
    } while (random() < 0.4);
    if (tokens.length > 0 && random() < (isRecords ? 0.8 : 0.05)) resealRecords(input);
    input.length = Math.min(input.length, inputSize);
    return input;
  };
}
