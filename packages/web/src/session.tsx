import type { Visitor } from "@redoubt/server";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { fetchJson, TOKEN_REFUSED } from "./api.ts";

const TOKEN_KEY = "redoubt-token";

interface Identity {
  token: string | null;
  visitor: Visitor;
  /** It had a token, which is no longer in force. */
  wasRevoked?: boolean;
}

const STRANGER: Identity = {
  token: null,
  visitor: { team: null, isOrganiser: false, seesWorkbench: false },
};

interface Session extends Identity {
  /** Null signs out. It throws if the server does not know the token. */
  signIn(token: string | null): Promise<void>;
}

const SessionContext = createContext<Session | null>(null);
export const useSession = () => useContext(SessionContext) as Session;

async function identify(token: string | null): Promise<Identity> {
  if (token === null) return STRANGER;
  if (!/^\w+$/.test(token)) throw new Error("that is not a token; one starts with rdbt_");
  return { token, visitor: await fetchJson<Visitor>("/visitor", token) };
}

/** Only the organiser's token counts in a link: a rival's would send it this team's uploads. */
async function resume(): Promise<Identity> {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked !== null) {
    history.replaceState(null, "", location.pathname + location.search);
    const identity = await identify(linked).catch(() => null);
    if (identity?.visitor.isOrganiser) localStorage.setItem(TOKEN_KEY, linked);
  }
  return identify(localStorage.getItem(TOKEN_KEY)).catch(({ cause }) => ({
    ...STRANGER,
    wasRevoked: cause === 401,
  }));
}

/** The browser's one stored token says who every tab is. */
export function SessionProvider({ children }: { children: ComponentChildren }) {
  const [identity, setIdentity] = useState<Identity | null>(null);
  useEffect(() => {
    const update = () => resume().then(setIdentity);
    function forget(event: Event): void {
      if ((event as CustomEvent).detail !== localStorage.getItem(TOKEN_KEY)) return;
      localStorage.removeItem(TOKEN_KEY);
      setIdentity({ ...STRANGER, wasRevoked: true });
    }
    // It lives as long as the page.
    addEventListener(TOKEN_REFUSED, forget);
    addEventListener("hashchange", update);
    addEventListener("storage", update);
    update();
  }, []);
  async function signIn(token: string | null) {
    setIdentity(await identify(token));
    if (token === null) localStorage.removeItem(TOKEN_KEY);
    else localStorage.setItem(TOKEN_KEY, token);
  }
  return (
    identity && (
      <SessionContext.Provider value={{ ...identity, signIn }}>{children}</SessionContext.Provider>
    )
  );
}
