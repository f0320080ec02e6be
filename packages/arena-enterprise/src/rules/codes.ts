// The numbers by which the rules, in `assembly/`, and the TypeScript around them name things.

/** No host, no attacker, no defender. */
export const NONE = -1;

export const MESSAGE_BITS = 8;

/** The network's, and green's two. Each attacker and each defender has one more. */
export const SHARED_STREAMS = 3;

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

/** How a defender's latest action stands at the end of a tick. A Sleep has no outcome. */
export enum Outcome {
  None = -1,
  InProgress,
  Succeeded,
  Failed,
}

/** In the order of `BLUE_KINDS`. */
export enum Blue {
  Analyse,
  Monitor,
  Remove,
  Restore,
  Sleep,
  Allow,
  Block,
  DeployDecoy,
  /** It is aimed at nothing that the defender has, and fails. */
  Invalid,
}

export enum RedAction {
  Discover,
  AggressiveScan,
  StealthScan,
  Probe,
  Exploit,
  Escalate,
  Impact,
  Degrade,
  Withdraw,
  Sleep,
}

/** How an attacker came to hear of a host. */
export enum Source {
  Discover,
  Escalate,
  Foothold,
}

/** The figures that every scenario has. Its phases and zones follow them. */
export enum Figure {
  Score,
  Restore,
  Access,
  Work,
  Impact,
  FilesFound,
  ProcessAlerts,
  NetworkAlerts,
  ActiveAttackerTicks,
  HeldHostTicks,
  RootHostTicks,
  /** The first of the counts of red actions, which follow in the order of `RedAction`. */
  RedActions,
  Compromises = RedActions + 9,
  CleanHostTicks,
  DefendedHostTicks,
  Restores,
  NeededRestores,
  Phases,
}

/** In the order of the true state's fields. */
export enum HostMark {
  Present = 1,
  Held = 2,
  Anchored = 4,
  Root = 8,
  UserFile = 16,
  RootFile = 32,
  Decoy = 64,
  Impacted = 128,
  Worn = 256,
  /** For replays only: the true state has no field for it. */
  Phished = 512,
}
