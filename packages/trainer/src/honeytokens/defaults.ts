export const STUDY_DEFAULTS = {
  algorithm: "tabular-q",
  attackers: 5,
  episodes: 2000,
  exploration: 0.1,
} as const;
