import type { Replay } from "@redoubt/league";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const KEYS = ["tick", "as", "host", "zoom"] as const;

/** What is shown of a replay, in the words of its address. */
export type View = Partial<Record<(typeof KEYS)[number], string>>;

/** Browsers refuse addresses that change as fast as a replay plays. */
const ADDRESS_MILLISECONDS = 200;

export const viewIn = (query: Record<string, string | undefined>): View =>
  Object.fromEntries(KEYS.flatMap((key) => (query[key] ? [[key, query[key]]] : [])));

export interface ArenaViewerProps<Recording> {
  recording: Recording;
  agents: Replay["agents"];
  view: View;
  /** An empty value takes its key out of the view. */
  show(change: View): void;
  /** The page's heading, with the arena's own controls. */
  heading(controls?: ComponentChildren): ComponentChildren;
}

/** The view follows the reader at once, and `write` follows the view. */
export function useView(first: View, write: (view: View) => void) {
  const [view, setView] = useState(first);
  const pending = useRef<{ view: View; timer?: number; isWritten?: boolean }>({ view }).current;
  useLayoutEffect(() => () => clearTimeout(pending.timer), []);
  function flush(): void {
    pending.timer = pending.isWritten ? undefined : window.setTimeout(flush, ADDRESS_MILLISECONDS);
    if (!pending.isWritten) write(pending.view);
    pending.isWritten = true;
  }
  function show(change: View): void {
    Object.assign(pending, { view: viewIn({ ...pending.view, ...change }), isWritten: false });
    setView(pending.view);
    if (pending.timer === undefined) flush();
  }
  return { view, show };
}

/** The view's tick, or the nearest that there is. */
export const tickIn = ({ tick }: View, last: number) =>
  Math.max(0, Math.min(last, Math.trunc(Number(tick)) || 0));
