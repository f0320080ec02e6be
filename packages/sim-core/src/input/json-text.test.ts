import * as fc from "fast-check";
import { InputError, MAX_JSON_BYTES, parseJson } from "../index.ts";

const parse = (text, encoding = "utf8") => parseJson(Buffer.from(text, encoding), "file.json");

test("any JSON reads as JSON.parse reads it, with or without a byte-order mark and CRLF", async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), fc.boolean(), (value, isFromWindows) => {
      const text = JSON.stringify(value, null, 2);
      const saved = isFromWindows ? `\ufeff${text.replaceAll("\n", "\r\n")}\r\n` : text;
      expect(JSON.stringify(parse(saved))).toBe(JSON.stringify(value));
    }),
  );
});

test("any bytes give a value or a one-line error", async () => {
  const pieces = fc.constantFrom(
    "{",
    "}",
    "[",
    "]",
    '"a"',
    ":",
    ",",
    "1",
    "\n",
    "//",
    "'",
    "\u0000",
  );
  await fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      try {
        parse(parts.join(""));
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^file\.json: line \d+: [^\n]+$/);
      }
    }),
    { numRuns: 1000 },
  );
});

test("comments and trailing commas are allowed", () => {
  expect(parse('{ // note\n "a": [1, 2,], /* more */ }')).toEqual({ a: [1, 2] });
});

test.each([
  ['{\n"a": 1\n"b": 2}', "utf8", /line 3: comma expected/],
  ['{"a": 1,\n"a": 2}', "utf8", /line 2: "a" is given twice/],
  ["{“a”: 1}", "utf8", /line 1: invalid symbol at "“a”"/],
  ["", "utf8", /line 1: value expected at the end/],
  ['{"a": "é"}', "latin1", /not UTF-8/],
  [`${"[".repeat(101)}1${"]".repeat(101)}`, "utf8", /nested too deeply/],
  ["[".repeat(100_000), "utf8", /nested too deeply/],
  [" ".repeat(MAX_JSON_BYTES + 1), "utf8", /over the limit of 4 MB/],
])("case %# is refused with its cause", (text, encoding, message) => {
  expect(() => parse(text, encoding)).toThrow(message);
});

test("JSON as Windows PowerShell saves it, in UTF-16 of either order, is the same", () => {
  const bytes = Buffer.from('\ufeff{"a": "é😀"}\r\n', "utf16le");
  for (const each of [bytes, Buffer.from(bytes).swap16()])
    expect(parseJson(each, "file.json")).toEqual({ a: "é😀" });
});
