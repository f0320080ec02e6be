import { InputError, unknownName } from "./errors.ts";

export const isSameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** The known name that was meant. Case counts only where two names differ by nothing else. */
export function spellingOf(typed: string, known: readonly string[]): string | undefined {
  if (known.includes(typed)) return typed;
  const [only, other] = new Set(known.filter((name) => isSameName(name, typed)));
  return other === undefined ? only : undefined;
}

/** The item that was meant, or an `InputError` that lists the choices. */
export function findNamed<Item>(
  what: string,
  typed: string,
  items: readonly Item[],
  nameOf = (item: Item) => (item as { name: string }).name,
): Item {
  const names = items.map(nameOf);
  const name = spellingOf(typed, names);
  if (name === undefined) throw new InputError(unknownName(what, typed, new Set(names)));
  return items[names.indexOf(name)];
}
