import { fieldError, messageOf, readTextFile } from "@redoubt/sim-core";
import { parse } from "csv-parse/sync";

const MAX_TEAMS = 5000;
const isHeading = (cell: string) => /^(teams?|team[ _-]?name)$/i.test(cell);

/** The teams of a file with a name on each line, or of a table with a column "team". A team may have many rows. */
export function readRoster(path: string): string[] {
  const text = readTextFile(path);
  const rowsBy = (delimiter: string): string[][] => {
    try {
      return parse(text, {
        delimiter,
        trim: true,
        relax_column_count: true,
        relax_quotes: true,
        record_delimiter: ["\r\n", "\n", "\r"],
      });
    } catch (error) {
      throw fieldError(path, "", messageOf(error));
    }
  };
  const tables = [",", ";", "\t"].map(rowsBy);
  const headingOf = (rows: string[][]) => rows.findIndex((row) => row.some(isHeading));
  const rows = tables.find((each) => headingOf(each) >= 0) ?? tables[0];
  const heading = headingOf(rows);
  const crowded = heading < 0 && tables.flat().find((row) => row.filter(Boolean).length > 1);
  if (crowded)
    throw fieldError(
      path,
      "",
      `${JSON.stringify(crowded.join(", "))} may be one name or several cells; put "team" above the teams' names`,
    );
  const column = rows[heading]?.findIndex(isHeading) ?? 0;
  const names = rows.slice(heading + 1).map((row) => (row[column] ?? "").trim().normalize());
  const teams = [...new Set(names.filter(Boolean))];
  if (teams.length === 0 || teams.length > MAX_TEAMS)
    throw fieldError(path, "", `has ${teams.length} teams; give 1 to ${MAX_TEAMS}`);
  return teams;
}
