/** Step n takes a database from schema version n to n + 1. A released step never changes. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE bundles (
    hash TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    team TEXT NOT NULL,
    technique TEXT NOT NULL,
    arena TEXT NOT NULL,
    wrappers TEXT NOT NULL, -- a JSON list
    submitted_at TEXT -- null until it is entered in competitions
  ) STRICT;

  CREATE TABLE bundle_files (
    bundle TEXT NOT NULL REFERENCES bundles,
    path TEXT NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (bundle, path)
  ) STRICT;

  CREATE TABLE scenarios (
    hash TEXT PRIMARY KEY,
    arena TEXT NOT NULL,
    data TEXT NOT NULL -- JSON, with "extends" applied
  ) STRICT;

  -- Only the runs of one trial are ever ranked together.
  CREATE TABLE trials (
    id INTEGER PRIMARY KEY,
    scenario TEXT NOT NULL REFERENCES scenarios,
    rules_version INTEGER NOT NULL,
    red TEXT NOT NULL,
    seed TEXT NOT NULL,
    episodes INTEGER NOT NULL,
    scenario_name TEXT NOT NULL, -- the latest that it was played under
    better TEXT NOT NULL CHECK (better IN ('higher', 'lower')),
    breakdowns TEXT NOT NULL DEFAULT '{}', -- JSON: sets of figures that sum to the score
    UNIQUE (scenario, rules_version, red, seed, episodes)
  ) STRICT;

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    trial INTEGER NOT NULL REFERENCES trials,
    bundle TEXT NOT NULL REFERENCES bundles,
    status TEXT NOT NULL,
    message TEXT,
    is_trusted INTEGER NOT NULL,
    seconds REAL NOT NULL,
    finished_at TEXT NOT NULL,
    mean REAL,
    stdev REAL,
    figures TEXT, -- JSON: the mean of each figure, in the order of episodes.figures
    resampled_means BLOB, -- little-endian doubles
    log TEXT NOT NULL,
    UNIQUE (trial, bundle),
    CHECK ((status = 'ok') = (mean IS NOT NULL))
  ) STRICT;

  CREATE TABLE episodes (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    episode INTEGER NOT NULL,
    score REAL NOT NULL,
    figures TEXT NOT NULL, -- a JSON list
    PRIMARY KEY (run, episode)
  ) STRICT, WITHOUT ROWID;
  `,
  `
  CREATE TABLE trainings (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    backend TEXT NOT NULL,
    recipe TEXT NOT NULL, -- JSON
    status TEXT NOT NULL,
    started_at TEXT NOT NULL,
    updated_at TEXT NOT NULL
  ) STRICT;

  CREATE TABLE training_metrics (
    training TEXT NOT NULL REFERENCES trainings,
    number INTEGER NOT NULL, -- of the update
    metrics TEXT NOT NULL, -- JSON
    PRIMARY KEY (training, number)
  ) STRICT;
  `,
  `
  CREATE TABLE tokens (
    hash TEXT PRIMARY KEY, -- SHA-256; the token itself is stored nowhere
    team TEXT NOT NULL,
    issued_at TEXT NOT NULL,
    revoked_at TEXT
  ) STRICT;

  CREATE TABLE uploads (
    id INTEGER PRIMARY KEY,
    team TEXT NOT NULL,
    bundle TEXT NOT NULL REFERENCES bundles,
    uploaded_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX uploads_by_team ON uploads (team);
  CREATE INDEX uploads_by_bundle ON uploads (bundle);

  CREATE TABLE closings (
    competition TEXT PRIMARY KEY,
    closed_at TEXT NOT NULL,
    entries TEXT NOT NULL, -- a JSON list of bundles, the one entered last at its end
    -- Both are null until every entry has had its practice runs.
    finalists TEXT,
    seed TEXT
  ) STRICT;
  `,
  `
  -- A JSON list of what its runs can be ranked by. The first is that of runs.mean.
  ALTER TABLE trials ADD COLUMN metrics TEXT NOT NULL DEFAULT '[{"figure":"score","title":"Score","better":"higher"}]';

  -- Times are milliseconds since 1970.
  CREATE TABLE live_games (
    name TEXT PRIMARY KEY,
    start INTEGER NOT NULL,
    period INTEGER NOT NULL,
    seed BLOB NOT NULL -- secret: it gives every check instant
  ) STRICT;

  CREATE TABLE live_rounds (
    game TEXT NOT NULL REFERENCES live_games,
    round INTEGER NOT NULL,
    instant INTEGER, -- null if the round was missed
    PRIMARY KEY (game, round)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE live_results (
    game TEXT NOT NULL,
    round INTEGER NOT NULL,
    target TEXT NOT NULL,
    service TEXT NOT NULL,
    value INTEGER NOT NULL,
    is_optional INTEGER NOT NULL,
    reason TEXT, -- null if it was up
    owner TEXT,
    reply TEXT NOT NULL, -- an excerpt, for the operator only
    PRIMARY KEY (game, round, target, service),
    FOREIGN KEY (game, round) REFERENCES live_rounds
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE live_points (
    game TEXT NOT NULL,
    round INTEGER NOT NULL,
    team TEXT NOT NULL,
    points INTEGER NOT NULL,
    PRIMARY KEY (game, round, team),
    FOREIGN KEY (game, round) REFERENCES live_rounds
  ) STRICT, WITHOUT ROWID;
  `,
  `
  ALTER TABLE bundles ADD COLUMN side TEXT NOT NULL DEFAULT '';
  UPDATE bundles SET side = CASE arena WHEN 'enterprise' THEN 'blue' WHEN 'coverage' THEN 'fuzzer' ELSE 'attacker' END;

  -- A trial is a run whose scored side is still open. Only the runs of one trial are ranked together.
  CREATE TABLE new_trials (
    id INTEGER PRIMARY KEY,
    scenario TEXT NOT NULL REFERENCES scenarios,
    rules_version INTEGER NOT NULL,
    red TEXT NOT NULL, -- the name of the script or bundle in the lineup
    seed TEXT NOT NULL,
    episodes INTEGER NOT NULL,
    scenario_name TEXT NOT NULL, -- the latest that it was played under
    better TEXT NOT NULL CHECK (better IN ('higher', 'lower')),
    breakdowns TEXT NOT NULL DEFAULT '{}', -- JSON: sets of figures that sum to the score
    metrics TEXT NOT NULL, -- a JSON list of what its runs can be ranked by; the first is that of runs.mean
    side TEXT NOT NULL,
    lineup TEXT NOT NULL, -- JSON
    UNIQUE (scenario, rules_version, lineup, seed, episodes)
  ) STRICT;
  INSERT INTO new_trials
    SELECT trials.*,
      CASE arena WHEN 'enterprise' THEN 'blue' WHEN 'coverage' THEN 'fuzzer' ELSE 'attacker' END,
      CASE arena
        WHEN 'enterprise' THEN json_object('blue', NULL, 'red', json_object('script', red))
        WHEN 'coverage' THEN json_object('fuzzer', NULL)
        ELSE json_object('attacker', NULL, 'defender', json_object('script', red))
      END
    FROM trials JOIN scenarios ON hash = scenario;
  DROP TABLE trials;
  ALTER TABLE new_trials RENAME TO trials;

  CREATE TABLE new_runs (
    id INTEGER PRIMARY KEY,
    trial INTEGER NOT NULL REFERENCES trials,
    bundle TEXT NOT NULL REFERENCES bundles,
    status TEXT NOT NULL,
    message TEXT,
    is_trusted INTEGER NOT NULL,
    seconds REAL NOT NULL,
    finished_at TEXT NOT NULL,
    mean REAL,
    stdev REAL,
    figures TEXT, -- JSON: the mean of each figure, in the order of episodes.figures
    resampled_means BLOB, -- little-endian doubles
    log TEXT NOT NULL,
    limits TEXT, -- JSON; null if the release that played it stored none
    is_opponents INTEGER NOT NULL DEFAULT 0, -- whether its failure is the opposing bundle's
    UNIQUE (trial, bundle, limits),
    CHECK ((status = 'ok') = (mean IS NOT NULL))
  ) STRICT;
  INSERT INTO new_runs SELECT *, NULL, 0 FROM runs;
  DROP TABLE runs;
  ALTER TABLE new_runs RENAME TO runs;
  -- Tells which runs are still due without reading past their blobs.
  CREATE INDEX runs_by_bundle ON runs (bundle, trial, limits, status, is_opponents);

  CREATE TABLE competitions (
    id TEXT PRIMARY KEY, -- closings.competition is one too
    rules TEXT NOT NULL, -- JSON
    first_limits TEXT NOT NULL, -- JSON; while it has these, it counts runs with no limits stored
    place INTEGER -- among those that were last served
  ) STRICT;

  -- Beside these, a bundle with a submitted_at is in every competition of its arena and side.
  CREATE TABLE entries (
    competition TEXT NOT NULL REFERENCES competitions,
    bundle TEXT NOT NULL REFERENCES bundles,
    entered_at TEXT,
    is_chosen INTEGER NOT NULL DEFAULT 0, -- as its team's finalist
    is_withdrawn INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (competition, bundle)
  ) STRICT;

  -- Uploads named no competition before. Each takes its own when its rules are first stored.
  ALTER TABLE uploads ADD COLUMN is_unsorted INTEGER NOT NULL DEFAULT 0;
  UPDATE uploads SET is_unsorted = 1;
  UPDATE bundles SET submitted_at = NULL WHERE unixepoch(submitted_at, 'subsec') + 1 >
    (SELECT unixepoch(min(uploaded_at), 'subsec') FROM uploads WHERE bundle = hash);

  -- Why a bundle's runs could not be played, through no fault of its own.
  CREATE TABLE obstacles (bundle TEXT PRIMARY KEY REFERENCES bundles, message TEXT NOT NULL) STRICT;

  CREATE TABLE organiser_tokens (hash TEXT PRIMARY KEY) STRICT;

  -- Counts the changes to whatever a leaderboard shows.
  CREATE TABLE revision (standings INTEGER NOT NULL) STRICT;
  INSERT INTO revision VALUES (0);
  ${["bundles", "runs", "competitions", "entries", "closings", "obstacles"]
    .flatMap((table) =>
      ["insert", "update", "delete"].map(
        (change) =>
          `CREATE TRIGGER ${table}_${change} AFTER ${change} ON ${table} BEGIN UPDATE revision SET standings = standings + 1; END;`,
      ),
    )
    .join("\n")}

  UPDATE trials SET metrics = json_set(metrics, '$[1].reachedIf', 'won') WHERE metrics ->> '$[1].figure' = 'stepsToGoal';

  ALTER TABLE trainings ADD COLUMN arena TEXT NOT NULL DEFAULT 'enterprise';
  ALTER TABLE trainings ADD COLUMN side TEXT NOT NULL DEFAULT 'blue';
  UPDATE trainings SET arena = 'attack-graph', side = 'attacker' WHERE recipe ->> 'network' NOT IN ('flat', 'per-host');
  -- The process that trains it, which tells a run that was killed from one that is slow.
  ALTER TABLE trainings ADD COLUMN host TEXT;
  ALTER TABLE trainings ADD COLUMN pid INTEGER;

  -- For the operator only: why a service that was up had no owner.
  ALTER TABLE live_results ADD COLUMN note TEXT;

  -- What the organiser did during a live game, in order. Stored rounds never change.
  CREATE TABLE live_actions (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL REFERENCES live_games,
    time INTEGER NOT NULL,
    action TEXT NOT NULL -- JSON
  ) STRICT;

  -- Requests that the daemon read a game's files again.
  CREATE TABLE live_reloads (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL REFERENCES live_games,
    answer TEXT -- JSON; null until the daemon has tried
  ) STRICT;

  -- One row: the game of the daemon that took the lock last.
  CREATE TABLE live_daemon (id INTEGER PRIMARY KEY CHECK (id = 1), game TEXT NOT NULL) STRICT;
  `,
];
