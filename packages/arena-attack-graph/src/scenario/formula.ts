import { InputError } from "@redoubt/sim-core";

/** Kleene's three values: `Maybe` asks whether a formula could hold, whatever its open atoms are. */
export enum Truth {
  False,
  Maybe,
  True,
}

export type Formula<Facts> = (facts: Facts) => Truth;

const TOKEN = /[&|~!()]|'[^']*'|[^\s&|~!()']+|'/g;
const SPELLINGS = new Map(Object.entries({ and: "&", or: "|", not: "~", "!": "~" }));

/** Compiles names joined by `&`, `|`, `~` and brackets. `atom` compiles one name, or throws. */
export function compileFormula<Facts>(
  text: string,
  atom: (name: string) => Formula<Facts>,
): Formula<Facts> {
  const tokens = (text.match(TOKEN) ?? []).map(
    (token) => SPELLINGS.get(token.toLowerCase()) ?? token,
  );
  let next = 0;
  const take = (token: string) => tokens[next] === token && ++next > 0;
  const expected = (what: string) => {
    const found = next < tokens.length ? JSON.stringify(tokens[next]) : "the end";
    return new InputError(`${JSON.stringify(text)} has ${found} where ${what} belongs`);
  };

  function either(): Formula<Facts> {
    const left = both();
    if (!take("|")) return left;
    const right = either();
    return (facts) => Math.max(left(facts), right(facts));
  }

  function both(): Formula<Facts> {
    const left = operand();
    if (!take("&")) return left;
    const right = both();
    return (facts) => Math.min(left(facts), right(facts));
  }

  function operand(): Formula<Facts> {
    if (take("~")) {
      const negated = operand();
      return (facts) => Truth.True - negated(facts);
    }
    if (take("(")) {
      const inner = either();
      if (!take(")")) throw expected('")"');
      return inner;
    }
    if (/^[&|)']?$/.test(tokens[next] ?? "")) throw expected("a name");
    const name = tokens[next++];
    if (/^true$/i.test(name)) return () => Truth.True;
    if (/^false$/i.test(name)) return () => Truth.False;
    return atom(name.replaceAll("'", ""));
  }

  const formula = either();
  if (next < tokens.length) throw expected('"&" or "|"');
  return formula;
}
