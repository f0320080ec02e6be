import * as fc from "fast-check";
import { compileFormula, Truth } from "./formula.ts";

const NAMES = ["a", "nginx/1.10.3", "FLAG:Linux", "two words"];
const compile = (text) => compileFormula(text, (name) => (facts) => facts[NAMES.indexOf(name)]);

/** A formula in our notation, with as few brackets as it needs, and what it should come to. */
const { formula } = fc.letrec((tie) => ({
  formula: fc.oneof(
    { depthSize: "small" },
    fc.nat(3).map((index) => ({
      rank: 3,
      text: index === 3 ? `'${NAMES[3]}'` : NAMES[index],
      holds: (facts) => facts[index],
    })),
    fc.tuple(tie("formula"), fc.constantFrom("~", "!", "NOT ")).map(([a, sign]) => ({
      rank: 2,
      text: sign + within(a, 2),
      holds: (facts) => !a.holds(facts),
    })),
    fc.tuple(tie("formula"), tie("formula"), fc.constantFrom("&", " and ")).map(([a, b, sign]) => ({
      rank: 1,
      text: within(a, 1) + sign + within(b, 1),
      holds: (facts) => a.holds(facts) && b.holds(facts),
    })),
    fc
      .tuple(tie("formula"), tie("formula"), fc.constantFrom(" | ", " or "))
      .map(([a, b, sign]) => ({
        rank: 0,
        text: a.text + sign + b.text,
        holds: (facts) => a.holds(facts) || b.holds(facts),
      })),
  ),
}));
const within = ({ rank, text }, least) => (rank < least ? `(${text})` : text);
const anyFacts = fc.array(fc.boolean(), { minLength: 4, maxLength: 4 });

test("a formula means what logic says, and an open atom never makes it wrong", async () => {
  await fc.assert(
    fc.property(formula, anyFacts, fc.nat(3), ({ text, holds }, facts, open) => {
      const truths = facts.map((fact) => (fact ? Truth.True : Truth.False));
      const expected = holds(facts) ? Truth.True : Truth.False;
      expect(compile(text)(truths)).toBe(expected);
      expect([expected, Truth.Maybe]).toContain(compile(text)(truths.with(open, Truth.Maybe)));
    }),
  );
});

test.each([
  ["", /has the end where a name belongs/],
  ["a &", /has the end where a name belongs/],
  ["a && a", /has "&" where a name belongs/],
  ["(a", /where "\)" belongs/],
  ["a a", /has "a" where "&" or "\|" belongs/],
  ["'a", /where a name belongs/],
])("%j is refused", (text, message) => {
  expect(() => compile(text)).toThrow(message);
});
