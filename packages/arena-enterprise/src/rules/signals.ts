/** What a defender's sensors can report about a host in one tick: one bit each. */
export enum Signal {
  ProcessAlert = 1 << 0,
  NetworkAlert = 1 << 1,
  /** An Analyse found a file of either kind. */
  File = 1 << 2,
  UserFile = 1 << 3,
  RootFile = 1 << 4,
  /** The process alert came from an exploit. */
  ExploitAlert = 1 << 5,
  /** The network alert came from a scan or a decoy. */
  ScanAlert = 1 << 6,
  /** The network alert came from an ssh exploit. */
  SshAlert = 1 << 7,
  /** This host was the source of a scan, decoy or ssh alert in the same defender's zones. */
  AlertSource = 1 << 8,
}

export const SIGNAL_COUNT = 9;

/** The position of the highest set bit. */
export function bitIndex(bits: number): number {
  return 31 - Math.clz32(bits);
}

/** How a defender's latest action stands at the end of a tick. A Sleep has no outcome. */
export enum Outcome {
  None = -1,
  InProgress,
  Succeeded,
  Failed,
}
