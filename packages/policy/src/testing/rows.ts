import { DecisionRows } from "@redoubt/sim-core";

/** One decision with these features. */
export function rowsWith(features, inputs, choices = 1) {
  const rows = new DecisionRows(inputs, choices);
  rows.add(features.length / inputs);
  rows.features.set(features);
  return rows;
}
