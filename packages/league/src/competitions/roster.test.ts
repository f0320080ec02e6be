import { join } from "node:path";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { stringify } from "csv-stringify/sync";
import * as fc from "fast-check";
import { readRoster } from "./roster.ts";

const read = (contents) => readRoster(join(folderWith({ roster: contents }), "roster"));

test.each([
  "Owls\nRed Foxes\n",
  "\ufeff Owls \r\n\r\nRed Foxes",
  "Course 2027;\n;\nStudent;Team name\nA;Owls\nB;Owls\nC;Red Foxes\n;\n",
  Buffer.from("\ufeffTEAM\tSize\r\nOwls\t2\r\nRed Foxes\t3\r\n", "utf16le"),
])("%j is a roster", (contents) => {
  expect(read(contents)).toEqual(["Owls", "Red Foxes"]);
});

test("under a heading of one column, a comma is part of a name", () => {
  expect(read('team\nOwls, Inc\n"Foxes, Ltd"')).toEqual(["Owls, Inc", "Foxes, Ltd"]);
});

test("a table comes back as it was saved, with any separator", () =>
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.stringMatching(/^[a-c][a-c ,;"é]{0,6}[a-c]$/), { minLength: 1 }),
      fc.constantFrom(",", ";", "\t"),
      (teams, delimiter) => {
        expect(
          read(stringify([["mail", "team"], ...teams.map((team) => ["x", team])], { delimiter })),
        ).toEqual(teams);
      },
    ),
    { numRuns: 50 },
  ));

test.each([
  ["Owls,Foxes\n", /may be one name or several cells/],
  ["team\n\n", /has 0 teams/],
])("%j is refused", (contents, message) => {
  expect(() => read(contents)).toThrow(message);
});
