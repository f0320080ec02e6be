// A page has the same path as its data has under /api. `by` is the metric, if it is not the first.

type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, `${value}`]],
  );
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given)}`;
}

export const boardPath = (board: string, query: { by?: string; format?: string } = {}) =>
  withQuery(`/boards/${encodeURIComponent(board)}`, query);

export const entryPath = (
  board: string,
  bundle: string,
  query: { by?: string; opponent?: number } = {},
) => withQuery(`${boardPath(board)}/entries/${encodeURIComponent(bundle)}`, query);

export const comparisonPath = (board: string, query: { a: string; b: string; by?: string }) =>
  withQuery(`${boardPath(board)}/comparison`, query);

export const replayPath = (
  board: string,
  bundle: string,
  query: { opponent: number; episode: number | string; by?: string },
) => withQuery(`${entryPath(board, bundle)}/replay`, query);

export const rulesPath = (competition: string) => `/rules/${encodeURIComponent(competition)}`;
