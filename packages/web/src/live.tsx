import type { Status } from "@redoubt/server";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { fetchJson } from "./api.ts";
import { useSession } from "./session.tsx";

const POLL_MILLISECONDS = 1000;

type Live = Status & { isOffline: boolean };
const UNKNOWN: Live = {
  standings: "",
  trainings: "",
  playing: [],
  scoring: null,
  isOffline: false,
};
const LiveContext = createContext(UNKNOWN);
export const useLive = () => useContext(LiveContext);

/** Polls, since a stream for each tab would soon use up the browser's six connections. */
export function LiveProvider({ children }: { children: ComponentChildren }) {
  const [live, setLive] = useState<Live | null>(null);
  useEffect(() => {
    let timer: number;
    async function poll(isFirst = false) {
      if (isFirst || !document.hidden) {
        const status = await fetchJson<Status>("/status", null).catch(() => null);
        setLive((old) => {
          const next = { ...(status ?? old ?? UNKNOWN), isOffline: status === null };
          return JSON.stringify(next) === JSON.stringify(old) ? old : next;
        });
      }
      timer = window.setTimeout(poll, POLL_MILLISECONDS);
    }
    poll(true);
    return () => clearTimeout(timer);
  }, []);
  return live && <LiveContext.Provider value={live}>{children}</LiveContext.Provider>;
}

export interface Loading<Data> {
  data?: Data;
  error?: Error;
}

/** Loads again when `version` changes, and shows the old answer meanwhile. A new `key` drops it. */
export function useLoad<Data>(
  key: string,
  version: string,
  load: (token: string | null) => Promise<Data>,
): Loading<Data> {
  const { token } = useSession();
  const { isOffline } = useLive();
  const [state, setState] = useState<Loading<Data> & { id?: string }>({});
  const id = `${token} ${key}`;
  useEffect(() => {
    if (isOffline && state.id === id) return undefined;
    let isWanted = true;
    load(token).then(
      (data) => isWanted && setState({ id, data }),
      (error) => isWanted && setState({ id, error }),
    );
    return () => {
      isWanted = false;
    };
  }, [id, version, isOffline]);
  return state.id === id ? state : {};
}

/** An answer of the API, kept up with that part of the store. */
export function useApi<Data>(
  path: string,
  follows: "standings" | "trainings" | null = "standings",
) {
  const live = useLive();
  return useLoad(path, follows ? live[follows] : "", (token) => fetchJson<Data>(path, token));
}
