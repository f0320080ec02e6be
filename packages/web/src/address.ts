// Whatever decides what a page shows is in its address, so that a link or a reload shows the same.

import { useLayoutEffect } from "preact/hooks";
import { useLocation } from "preact-iso";
import { withQuery } from "./paths.ts";

type Query = Record<string, string | undefined>;

/** The address's query, and the means to change part of it without a step in the history. */
export function useQuery(): [Query, (change: Query) => void] {
  const { query, route } = useLocation();
  const current = () => Object.fromEntries(new URLSearchParams(location.search));
  return [
    query,
    (change) => route(withQuery(location.pathname, { ...current(), ...change }), true),
  ];
}

/** Puts the address that a default stands for in the place of this one, before the default can change. */
export function Pin({ to }: { to: string }) {
  const { route } = useLocation();
  useLayoutEffect(() => route(to, true), [to]);
  return null;
}
