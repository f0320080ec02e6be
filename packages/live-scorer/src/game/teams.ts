import { checkSchema, fieldError, InputError, strictObject, unknownName } from "@redoubt/sim-core";
import * as Type from "typebox";
import { foldCase, MAX_CLAIM_LENGTH } from "../checks/claims.ts";
import { SECRET } from "./settings.ts";

/** Its other keys are values for the placeholders in its targets. */
export type Team = { name: string } & Record<string, string | number>;

const PLACEHOLDER = /\{\{ ?([\w-]+) ?\}\}/g;

const name = Type.String({
  maxLength: MAX_CLAIM_LENGTH,
  pattern: "\\S",
  description: "give the team a name",
});
const additionalProperties = Type.Unsafe({ type: ["string", "number"] });
const teamsSchema = strictObject({
  teams: Type.Array(Type.Object({ name }, { additionalProperties })),
});

export function readTeams(path: string, given: readonly unknown[]): Team[] {
  const asObjects = given.map((team) => (typeof team === "object" ? team : { name: team }));
  const teams = checkSchema(teamsSchema, { teams: asObjects }, path, SECRET).teams.map((team) => ({
    ...team,
    name: team.name.trim(),
  }));
  const folded = teams.map((team) => foldCase(team.name));
  const twin = folded.findIndex((each, index) => folded.indexOf(each) < index);
  if (twin >= 0)
    throw fieldError(
      path,
      `teams.${twin}`,
      `${JSON.stringify(teams[twin].name)} is given twice, since claims ignore case; keep one`,
    );
  return teams;
}

/** JSON with a team's values in place of each `{{key}}`. Alone in its text, a number stays one. */
export function filledIn<Data>(data: Data, { name, ...given }: Team): Data {
  const values = new Map(Object.entries({ ...given, team: name }));
  function valueFor(key: string): string | number {
    const value = values.get(key);
    if (value !== undefined) return value;
    const problem = unknownName("placeholder", key, values.keys());
    throw new InputError(`${problem}, or add it to the team ${JSON.stringify(name)}`);
  }
  return JSON.parse(JSON.stringify(data), (_, text) => {
    if (typeof text !== "string") return text;
    const [first] = text.matchAll(PLACEHOLDER);
    if (first?.[0] === text) return valueFor(first[1]);
    return text.replace(PLACEHOLDER, (_, key) => String(valueFor(key)));
  });
}
