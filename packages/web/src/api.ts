/** The window's event for a token that the server does not know, which is its `detail`. */
export const TOKEN_REFUSED = "token-refused";

function unreachable(): never {
  throw new Error("the server cannot be reached");
}

export async function fetchAsset(name: string): Promise<string> {
  const response = await fetch(`/assets/${name}`).catch(unreachable);
  return response.ok ? response.text() : unreachable();
}

/** Sends the token in a header and never in a cookie, so no other site can act with it. */
export async function request(path: string, token: string | null, init: RequestInit = {}) {
  const headers = { ...(token !== null && { authorization: `Bearer ${token}` }), ...init.headers };
  const response = await fetch(`/api${path}`, { ...init, headers }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401 && token !== null)
    dispatchEvent(new CustomEvent(TOKEN_REFUSED, { detail: token }));
  const { message = `the server answered ${response.status}` } = await response
    .json()
    .catch(() => ({}));
  throw new Error(message, { cause: response.status });
}

export async function fetchJson<Data>(...args: Parameters<typeof request>): Promise<Data> {
  return (await request(...args)).json();
}
