import { fieldError, messageOf, readTextFile } from "@redoubt/sim-core";
import { parse } from "csv-parse/sync";

const MAX_TEAMS = 5000;
const HEADING = /^"?(teams?|team[ _-]?name)"?$/i;
const SEPARATOR = /[,;\t]/;

/** The teams of a file with a name on each line, or of a table with a column "team". A team may have many rows. */
export function readRoster(path: string): string[] {
  const lines = readTextFile(path).split(/\r\n|\r|\n/);
  const top = lines.findIndex((line) =>
    line.split(SEPARATOR).some((cell) => HEADING.test(cell.trim())),
  );
  const unclear = top < 0 && lines.find((line) => SEPARATOR.test(line.trim()));
  if (unclear)
    throw fieldError(
      path,
      "",
      `${JSON.stringify(unclear)} may be one name or several cells; put "team" above the teams' names`,
    );
  let rows: string[][];
  try {
    // With one column, a comma is part of a name.
    const delimiter = lines[top]?.match(SEPARATOR)?.[0] ?? "\0";
    rows = parse(lines.slice(Math.max(top, 0)).join("\n"), {
      delimiter,
      trim: true,
      relax_column_count: true,
      relax_quotes: true,
    });
  } catch (error) {
    throw fieldError(path, "", messageOf(error));
  }
  const column = top < 0 ? 0 : (rows.shift() as string[]).findIndex((cell) => HEADING.test(cell));
  const teams = [
    ...new Set(rows.map((row) => (row[column] ?? "").trim().normalize()).filter(Boolean)),
  ];
  if (teams.length === 0 || teams.length > MAX_TEAMS)
    throw fieldError(path, "", `has ${teams.length} teams; give 1 to ${MAX_TEAMS}`);
  return teams;
}
