import { limitsOf, type Opponent, type Run, type Suite } from "@redoubt/runner";
import { parseSeed, type ScenarioDocument, seedText } from "@redoubt/sim-core";
import type { Database } from "better-sqlite3";

/** A run with its scored side open, and under any limits. */
export interface StoredTrial {
  id: number;
  /** Of that one run. */
  suite: Suite;
  breakdowns: Record<string, string[]>;
}

type TrialRow = Pick<Suite, "arena" | "rulesVersion" | "side" | "episodes"> &
  Pick<Opponent, "scenario" | "scenarioHash" | "red"> &
  Record<"seed" | "lineup" | "metrics" | "breakdowns", string> & { id: number };

const keyOf = ({ rulesVersion, seed, episodes }: Suite, { scenarioHash, lineup }: Opponent) => [
  ...[scenarioHash, rulesVersion, JSON.stringify(lineup), seedText(seed), episodes],
];

/** What has been played, and the scenarios that it was played in. */
export class Trials {
  /** One object for each, so that it is compiled once. */
  private readonly scenarios = new Map<string, ScenarioDocument>();

  constructor(private readonly db: Database) {}

  /** Oldest first. */
  list(): StoredTrial[] {
    return this.select("ORDER BY id");
  }

  /** For each opponent, its trial, if any run of that is stored. */
  of(suite: Suite): (StoredTrial | undefined)[] {
    const where =
      "WHERE trials.scenario = ? AND rules_version = ? AND lineup = ? AND seed = ? AND episodes = ?";
    return suite.opponents.map((opponent) => this.select(where, ...keyOf(suite, opponent))[0]);
  }

  /** Returns its id. The suite is of one run, and its scenario is stored. */
  save(suite: Suite, breakdowns?: StoredTrial["breakdowns"]): number {
    const { side, metrics, opponents } = suite;
    const [{ scenario, red }] = opponents;
    const id = this.db
      .prepare(
        `INSERT INTO trials (scenario, rules_version, lineup, seed, episodes, scenario_name, red, side, better, metrics)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET scenario_name = excluded.scenario_name RETURNING id`,
      )
      .pluck()
      .get(
        ...keyOf(suite, opponents[0]),
        scenario,
        red,
        side,
        metrics[0].better,
        JSON.stringify(metrics),
      );
    if (breakdowns)
      this.db
        .prepare("UPDATE trials SET breakdowns = ? WHERE id = ?")
        .run(JSON.stringify(breakdowns), id);
    return id as number;
  }

  saveScenario({ hash, arena, data }: ScenarioDocument): void {
    this.db
      .prepare("INSERT OR IGNORE INTO scenarios VALUES (?, ?, ?)")
      .run(hash, arena, JSON.stringify(data));
  }

  /** The suite's run against that opponent, from the stored scenario. */
  runAgainst(suite: Suite, { scenario: name, scenarioHash: hash, lineup }: Opponent): Run {
    const { arena, rulesVersion, seed, episodes, limits } = suite;
    const scenario = this.scenarios.getOrInsertComputed(`${hash} ${name}`, () => {
      const data = this.db.prepare("SELECT data FROM scenarios WHERE hash = ?").pluck().get(hash);
      const source = `the stored scenario ${name}`;
      return { name, source, arena, hash, data: JSON.parse(data as string) };
    });
    const match = { scenario, rulesVersion, lineup, wrappers: [] };
    return { match, seed, episodes, limits: limits ?? limitsOf() };
  }

  private select(clause: string, ...values: unknown[]): StoredTrial[] {
    return this.db
      .prepare<unknown[], TrialRow>(
        `SELECT id, arena, rules_version AS rulesVersion, side, seed, episodes, metrics, breakdowns,
                scenario_name AS scenario, hash AS scenarioHash, lineup, red
         FROM trials JOIN scenarios ON hash = trials.scenario ${clause}`,
      )
      .all(...values)
      .map(({ id, breakdowns, scenario, scenarioHash, lineup, red, ...row }) => ({
        id,
        breakdowns: JSON.parse(breakdowns),
        suite: {
          competition: null,
          stage: null,
          ...row,
          seed: parseSeed(row.seed),
          limits: null,
          opponents: [{ scenario, scenarioHash, lineup: JSON.parse(lineup), red, weight: 1 }],
          metrics: JSON.parse(row.metrics),
        },
      }));
  }
}
