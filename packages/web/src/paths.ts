// A page has the same path as its data has under /api.

export const boardPath = (board: string, by?: string) =>
  `/boards/${encodeURIComponent(board)}${by ? `?${new URLSearchParams({ by })}` : ""}`;

export const entryPath = (board: string, bundle: string) =>
  `${boardPath(board)}/entries/${encodeURIComponent(bundle)}`;

export const comparisonPath = (board: string, a = "", b = "") =>
  `${boardPath(board)}/comparison?${new URLSearchParams({ a, b })}`;

export function replayPath(
  board: string,
  bundle: string,
  opponent: number,
  episode: number | string,
) {
  const query = new URLSearchParams({ opponent: `${opponent}`, episode: `${episode}` });
  return `${entryPath(board, bundle)}/replay?${query}`;
}
