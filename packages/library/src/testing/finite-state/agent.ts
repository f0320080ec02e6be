// The built-in strategy `finite-state`, written from red's view alone.

const evenly = (...rows) => rows.map((row) => row.split(" "));

/** For each belief, without and with the mark D: its actions, each as often as its odds ask. */
const TABLE = {
  K: evenly("discover discover aggressiveScan stealthScan", "aggressiveScan stealthScan"),
  S: evenly("discover probe exploit exploit", "probe exploit exploit exploit"),
  U: evenly("discover escalate", "escalate"),
  R: evenly("discover discover impact degrade", "impact degrade"),
};
const SUCCEEDED = 2;

export default function createAgent({ layout, random }) {
  const { kinds, hosts, zones } = layout;
  const { active, ready, outcome, searched, footholds } = layout.fields;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const isKnown = new Uint8Array(hosts.length);
  /** Those that it has not finished with. */
  const beliefs = [];
  let last;

  function noteSuccess(view) {
    const { kind, belief } = last;
    const advance = (from, to) => {
      if (belief.stage === from) belief.stage = to;
    };
    if (kind === "aggressiveScan" || kind === "stealthScan") advance("K", "S");
    else if (kind === "escalate") advance("U", "R");
    else if (kind === "discover")
      for (const each of beliefs) each.mark |= view[searched.offset + hosts[each.host].zone];
    else if (kind === "exploit" && zones[hosts[belief.host].zone].isOwn) advance("S", "U");
    else if (kind === "exploit") beliefs.splice(beliefs.indexOf(belief), 1);
  }

  function update(view, known) {
    if (view[outcome.offset] === SUCCEEDED) noteSuccess(view);
    for (const belief of beliefs) {
      const isBelievedHeld = belief.stage === "U" || belief.stage === "R";
      if (isBelievedHeld && view[footholds.offset + belief.host] === 0)
        Object.assign(belief, { stage: "K", mark: 1 });
    }
    for (let host = 0, count = isKnown.length; host < count; host++) {
      if (known[host] === isKnown[host]) continue;
      isKnown[host] = 1;
      beliefs.push({ host, stage: last ? "K" : "U", mark: 0 });
    }
  }

  return {
    watches: [active],
    notice: () => true,
    act(view, mask) {
      if (view[active.offset] === 1) update(view, mask);
      if (view[ready.offset] === 0) return { action: [kinds.sleep, 0], wait: Infinity };
      const belief = pick(beliefs);
      last = { belief, kind: pick(TABLE[belief.stage][belief.mark]) };
      return [kinds[last.kind], belief.host];
    },
  };
}
