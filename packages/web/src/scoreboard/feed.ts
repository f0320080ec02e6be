import type {
  ActionReport,
  GameReport,
  GapReport,
  HistoryStep,
  Score,
  TargetReport,
} from "@redoubt/live-scorer";
import { useEffect, useState } from "preact/hooks";
import { fetchJson } from "../api.ts";

/** Windows open and close without an event, and a stream can die without a sign. */
const POLL_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 10_000;

export interface Standing {
  scores: Score[];
  history: HistoryStep[];
  gaps: GapReport[];
  actions: ActionReport[];
  /** The latest scored round, which `targets` describe. */
  round: number | null;
  targets: TargetReport[];
}

export interface Feed {
  game?: GameReport;
  standing?: Standing;
  isOffline: boolean;
}

const get = <Data>(path: string) =>
  fetchJson<Data>(path, null, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });

async function loadStanding(): Promise<Standing> {
  const paths = ["/scores", "/history", "/targets", "/actions"];
  return Object.assign({}, ...(await Promise.all(paths.map(get))));
}

/** The game as it is now. The standing is loaded again after each round or action, and after any break. */
export function useFeed(): Feed {
  const [feed, setFeed] = useState<Feed>({ isOffline: false });
  useEffect(() => {
    let events: EventSource | undefined;
    let isStale = true;
    let isLoading = false;
    let windowSeen: number | undefined;

    async function refresh(): Promise<void> {
      if (isLoading) return;
      isLoading = true;
      try {
        do {
          const game = await get<GameReport>("/game");
          const wantsStanding = isStale || game.window?.round !== windowSeen;
          isStale = false;
          windowSeen = game.window?.round;
          const fresh = wantsStanding && { standing: await loadStanding() };
          setFeed((old) => ({ ...old, ...fresh, game, isOffline: false }));
        } while (isStale);
      } catch {
        isStale = true;
        setFeed((old) => ({ ...old, isOffline: true }));
      }
      isLoading = false;
    }

    function reload(): void {
      isStale = true;
      refresh();
    }

    /** A hidden tab gives up its stream, since a browser has only six connections for them all. */
    function watch(): void {
      if (document.hidden) {
        events?.close();
        return;
      }
      if (events === undefined || events.readyState === EventSource.CLOSED) {
        events = new EventSource("/api/events");
        for (const kind of ["open", "message", "action"]) events.addEventListener(kind, reload);
      }
      refresh();
    }

    watch();
    const timer = setInterval(watch, POLL_MILLISECONDS);
    return () => {
      clearInterval(timer);
      events?.close();
    };
  }, []);
  return feed;
}
