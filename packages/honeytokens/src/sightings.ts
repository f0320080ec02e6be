/** Sums over episodes, for one detection point or for several taken as one. */
export interface PointCounts {
  /** Episodes in which it fired, and the steps at which it first did. */
  fired: number;
  firstSteps: number;
  /** Episodes in which it fired and the flag was taken later. */
  beforeFlag: number;
  cost: number;
  /** The attacker's steps, over all its episodes, up to the first firing. Null if it never fired. */
  stepsToFire: number | null;
}

export interface Counts {
  episodes: number;
  flags: number;
  score: number;
  steps: number;
  stepsToFlag: number | null;
  honeytokens: PointCounts;
  points: Record<string, PointCounts>;
}

const nothing = (): PointCounts => ({
  fired: 0,
  firstSteps: 0,
  beforeFlag: 0,
  cost: 0,
  stepsToFire: null,
});

/** Counts what one attacker set off in its first `most` episodes, from their figures. */
export class Sightings {
  readonly counts: Counts;
  private readonly columns: Map<string, number>;
  private readonly watched: [counts: PointCounts, points: string[]][];

  constructor(
    figures: readonly string[],
    honeytokenPoints: string[],
    private readonly most: number,
  ) {
    const names = figures.flatMap((figure) => /^fired:(.*)/.exec(figure)?.[1] ?? []);
    const points = Object.fromEntries(names.map((name) => [name, nothing()]));
    this.columns = new Map(figures.map((figure, column) => [figure, column]));
    this.counts = {
      episodes: 0,
      flags: 0,
      score: 0,
      steps: 0,
      stepsToFlag: null,
      honeytokens: nothing(),
      points,
    };
    this.watched = names.map((name) => [points[name], [name]]);
    this.watched.push([
      this.counts.honeytokens,
      honeytokenPoints.filter((name) => names.includes(name)),
    ]);
  }

  get isFull(): boolean {
    return this.counts.episodes === this.most;
  }

  add(episodes: readonly Float64Array[]): void {
    for (const row of episodes)
      if (!this.isFull) this.addEpisode((figure) => row[this.columns.get(figure) as number]);
  }

  private addEpisode(read: (figure: string) => number): void {
    const { counts } = this;
    const [steps, won] = [read("steps"), read("won")];
    for (const [point, names] of this.watched) {
      const first = Math.min(...names.map((name) => read(`firstFired:${name}`) || Infinity));
      if (first === Infinity) continue;
      point.fired++;
      point.firstSteps += first;
      if (won && first < steps) point.beforeFlag++;
      for (const name of names) point.cost += read(`cost:${name}`);
      point.stepsToFire ??= counts.steps + first;
    }
    counts.episodes++;
    counts.flags += won;
    counts.score += read("score");
    counts.steps += steps;
    if (won) counts.stepsToFlag ??= counts.steps;
  }
}
