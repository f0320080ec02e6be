import {
  cleanHost,
  describeHost,
  describeSignals,
  type HostState,
  type SignalName,
} from "@redoubt/arena-enterprise";

interface HostProps {
  title: string;
  isServer?: boolean;
  number?: number;
  /** Left out in a defender's view, which cannot know it. */
  state?: HostState;
  signals?: readonly SignalName[];
  isTended?: boolean;
  isAttacked?: boolean;
  isFollowed?: boolean;
  onClick?(): void;
}

/** Every state has a letter, a line or a shape of its own, besides its colour. */
export function Host({
  title,
  isServer,
  number,
  state,
  signals = [],
  isTended,
  isAttacked,
  isFollowed,
  onClick,
}: HostProps) {
  const isDamaged = state !== undefined && (state.isImpacted || state.failureOdds > 0);
  const classes = [
    "host",
    isServer && "server",
    state?.holder,
    isDamaged && "damaged",
    isTended && "tended",
    isAttacked && "attacked",
    isFollowed && "followed",
  ];
  const facts = [
    state && describeHost(state),
    describeSignals(signals),
    isTended && "its defender acts on it",
    isAttacked && "attacked now",
  ];
  const label = [title, ...facts].filter(Boolean).join("; ");
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a keyboard has the heading's list of hosts, in place of a hundred stops here
    <span
      class={classes.filter(Boolean).join(" ")}
      role="img"
      aria-label={label}
      title={label}
      onClick={onClick}
    >
      {state?.holder?.[0].toUpperCase()}
      {number}
      {state?.isAnchor && <i class="anchor">A</i>}
      {state?.hasDecoy && <i class="decoy">D</i>}
      {signals.some((signal) => signal.includes("Alert")) && <i class="alert">!</i>}
      {signals.includes("File") && <i class="file">F</i>}
    </span>
  );
}

const having = (state: Partial<HostState>) => ({ state: { ...cleanHost(0), ...state } });
const EXAMPLES: HostProps[] = [
  { title: "Server", isServer: true },
  { title: "User host" },
  { title: "Held as user", ...having({ holder: "user" }) },
  { title: "Held as root", ...having({ holder: "root" }) },
  { title: "Anchor", ...having({ holder: "user", isAnchor: true }) },
  { title: "Damaged", ...having({ isImpacted: true }) },
  { title: "Decoy", ...having({ hasDecoy: true }) },
  { title: "Alert", signals: ["ProcessAlert"] },
  { title: "File found", signals: ["File"] },
  { title: "Defender acts", isTended: true },
  { title: "Attacker acts", isAttacked: true },
  { title: "Followed: click a host", isFollowed: true },
];

export function Legend() {
  return (
    <ul class="legend" aria-hidden="true">
      {EXAMPLES.map((example) => (
        <li key={example.title}>
          <Host {...example} /> {example.title}
        </li>
      ))}
    </ul>
  );
}
