import { counted, issueToken, printable, revokeTokens } from "@redoubt/league";
import { InputError } from "@redoubt/sim-core";
import type { Store, StoredTeam } from "@redoubt/store";
import { command, Exit } from "../command.ts";
import { db, json, withStore } from "../options.ts";
import { notify, printJson, terminalTable } from "../print/text.ts";

function formatTeams(teams: readonly StoredTeam[]): string {
  if (teams.length === 0) return 'No teams yet. "redoubt token issue <team>" adds one.';
  const rows = teams.map(({ team, tokens, uploads }) => [team, `${tokens}`, `${uploads}`]);
  return terminalTable({ header: ["Team", "Tokens", "Uploads"], align: "lrr", rows });
}

/** Each returns its result as data and as text. */
const ACTIONS = {
  issue(store: Store, team: string) {
    const issued = issueToken(store, team);
    notify(`The token of ${issued.team}, which cannot be shown again:`);
    return [issued, issued.token] as const;
  },
  revoke(store: Store, team: string) {
    const result = revokeTokens(store, team);
    return [
      result,
      `Revoked ${counted(result.revoked, "token")} of ${printable(result.team)}.`,
    ] as const;
  },
  list(store: Store) {
    const teams = store.teams.list();
    return [{ teams }, formatTeams(teams)] as const;
  },
};

export const token = command(
  "token <action> [team]",
  "Issue, revoke or list the tokens with which teams upload",
  (parser) =>
    parser
      .positional("action", { choices: ["issue", "revoke", "list"], demandOption: true } as const)
      .positional("team", { type: "string", describe: "The team's name" })
      .options({ ...db, ...json }),
  async (flags) => {
    const { action, team = "" } = flags;
    if (action !== "list" && team.trim() === "")
      throw new InputError(`token ${action} needs a team's name`);
    const [data, text] = await withStore(flags.db, action === "issue", (store) =>
      ACTIONS[action](store, team),
    );
    if (flags.json) printJson(data);
    else console.log(text);
    return Exit.Done;
  },
);
