import { csvOf, issueToken, issueTokens, readRoster, revokeTokens } from "@redoubt/league";
import { counted, InputError, printable } from "@redoubt/sim-core";
import { Store, type StoredTeam } from "@redoubt/store";
import { command } from "../command.ts";
import { db, json, text } from "../options.ts";
import { notify, printResult, terminalTable } from "../print/text.ts";

function formatTeams(teams: readonly StoredTeam[]): string {
  if (teams.length === 0) return 'No teams yet. "redoubt token issue <team>" adds one.';
  const rows = teams.map(({ team, tokens, uploads }) => [team, `${tokens}`, `${uploads}`]);
  return terminalTable({ header: ["Team", "Tokens", "Uploads"], align: "lrr", rows });
}

const ACCESS = { issue: "create", revoke: "write", list: "read" } as const;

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
  roster(store: Store, roster: string[]) {
    const issued = issueTokens(store, roster);
    if (issued.kept.length > 0)
      notify(`These keep the tokens that they have: ${issued.kept.join(", ")}`);
    return [issued, csvOf(issued.tokens, ["team", "token"])] as const;
  },
  organiser(store: Store) {
    const revoked = store.teams.revokeOrganiserTokens();
    const next = '"redoubt serve" prints a new one when it starts.';
    return [{ revoked }, `Revoked ${counted(revoked, "link")} of the organiser. ${next}`] as const;
  },
  list(store: Store) {
    const teams = store.teams.list();
    return [{ teams }, formatTeams(teams)] as const;
  },
};

export default command(
  "token <action> [team]",
  "Issue, revoke or list the tokens with which teams upload",
  (parser) =>
    parser
      .positional("action", { choices: ["issue", "revoke", "list"], demandOption: true } as const)
      .positional("team", { type: "string", describe: "The team's name" })
      .options({
        roster: {
          ...text('To issue: a file with a team on each line, or a table with a column "team"'),
          conflicts: "team",
        },
        organiser: {
          type: "boolean",
          describe: "To revoke: every link that serve has printed",
          conflicts: "team",
        },
        ...db,
        ...json,
      }),
  async (flags) => {
    const { action, team = "", organiser } = flags;
    if ((flags.roster !== undefined && action !== "issue") || (organiser && action !== "revoke"))
      throw new InputError("--roster goes with issue, and --organiser with revoke");
    const roster = flags.roster === undefined ? undefined : readRoster(flags.roster);
    if (action !== "list" && !roster && !organiser && team.trim() === "")
      throw new InputError(`token ${action} needs a team's name`);
    using store = new Store(flags.db, ACCESS[action]);
    const [data, printed] = roster
      ? ACTIONS.roster(store, roster)
      : ACTIONS[organiser ? "organiser" : action](store, team);
    printResult(flags, data, printed);
  },
);
