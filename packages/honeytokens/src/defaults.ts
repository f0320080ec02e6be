export const STUDY_DEFAULTS = {
  scenario: "web",
  algorithm: "tabular-q",
  attackers: 5,
  episodes: 2000,
  exploration: 0.1,
} as const;

/** A scenario's name with those switches. Honeytokens alone mean the scenario that is known for them. */
export const withHoneytokens = (scenario: string | undefined, names: readonly string[]) =>
  [scenario ?? STUDY_DEFAULTS.scenario, ...names.filter((name) => name !== "none")].join("+");
