/** Sends the token in a header and never in a cookie, so no other site can act with it. */
export async function request(path: string, token: string | null, init: RequestInit = {}) {
  const headers = { ...(token !== null && { authorization: `Bearer ${token}` }), ...init.headers };
  const response = await fetch(`/api${path}`, { ...init, headers }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (response.ok) return response;
  const { message = `the server answered ${response.status}` } = await response
    .json()
    .catch(() => ({}));
  throw new Error(message, { cause: response.status });
}

export async function fetchJson<Data>(...args: Parameters<typeof request>): Promise<Data> {
  return (await request(...args)).json();
}
