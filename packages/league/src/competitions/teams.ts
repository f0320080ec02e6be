import { randomBytes } from "node:crypto";
import { findNamed, InputError, isSameName } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";

const MAX_NAME_LENGTH = 100;

/** The prefix lets secret scanners, and people, recognise one. */
export const newToken = () => `rdbt_${randomBytes(24).toString("hex")}`;

const tidy = (typed: string) => typed.trim().normalize();
const namesOf = (store: Store) => store.teams.list().map(({ team }) => team);

/** Adds a token to those that the team has. It is returned once, and only its hash is stored. */
export function issueToken(store: Store, typed: string): { team: string; token: string } {
  const team = tidy(typed);
  if (team === "" || team.length > MAX_NAME_LENGTH)
    throw new InputError(`a team's name has 1 to ${MAX_NAME_LENGTH} characters`);
  const twin = namesOf(store).find((other) => isSameName(other, team));
  if (twin !== undefined && twin !== team)
    throw new InputError(`there is a team "${twin}" already; spell it so, or choose another name`);
  const token = newToken();
  store.teams.addToken(team, token);
  return { team, token };
}

/** A token for each team of a roster that has none in force. It issues all of them or none. */
export function issueTokens(store: Store, roster: readonly string[]) {
  return store.exclusively(() => {
    const holders = new Set(
      store.teams.list().flatMap(({ team, tokens }) => (tokens > 0 ? team : [])),
    );
    const { kept = [], issued = [] } = Object.groupBy(roster, (team) =>
      holders.has(tidy(team)) ? "kept" : "issued",
    );
    return { tokens: issued.map((team) => issueToken(store, team)), kept };
  });
}

/** Revokes all of a team's tokens. Its entries stay. */
export function revokeTokens(store: Store, typed: string): { team: string; revoked: number } {
  const team = findNamed("team", tidy(typed), namesOf(store), String);
  return { team, revoked: store.teams.revokeTokens(team) };
}
