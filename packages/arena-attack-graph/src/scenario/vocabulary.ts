import { InputError, unknownName } from "@redoubt/sim-core";

const MOST_CHOICES_SHOWN = 30;

/** Names in a fixed order. */
export class Vocabulary {
  readonly names: string[];
  private readonly indices: Map<string, number>;

  constructor(
    private readonly what: string,
    names: Iterable<string>,
  ) {
    this.names = [...new Set(names)];
    this.indices = new Map(this.names.map((name, index) => [name, index]));
  }

  /** The declared names, or else those in use, by code point. */
  static of(what: string, declared: string[] | undefined, inUse: string[]): Vocabulary {
    return new Vocabulary(what, declared ?? inUse.toSorted());
  }

  has(name: string): boolean {
    return this.indices.has(name);
  }

  indexOf(name: string): number {
    const index = this.indices.get(name);
    if (index !== undefined) return index;
    const shown = this.names.slice(0, MOST_CHOICES_SHOWN).map((known) => known || '""');
    if (shown.length < this.names.length) shown.push("…");
    throw new InputError(unknownName(this.what, name, shown));
  }

  indicesOf(names: readonly string[] = []): number[] {
    return [...new Set(names)].map((name) => this.indexOf(name));
  }
}
