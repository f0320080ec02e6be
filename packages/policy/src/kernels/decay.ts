/** As an enum, these are compiled into the loop. */
enum Table {
  StepsPerUnit = 64,
  /** Beyond this, the result would be lost in a sum with 1. */
  Limit = 40,
}

const DECAYS = Float64Array.from({ length: Table.Limit * Table.StepsPerUnit + 1 }, (_, step) =>
  Math.exp(-step / Table.StepsPerUnit),
);

/** `Math.exp(-amount)` for an amount that is not negative, to 15 digits and several times faster. */
export function decay(amount: number): number {
  if (amount >= Table.Limit) return 0;
  const step = (amount * Table.StepsPerUnit + 0.5) | 0;
  const x = step * (1 / Table.StepsPerUnit) - amount;
  const square = x * x;
  const tail = 1 / 2 + x * (1 / 6) + square * (1 / 24 + x * (1 / 120));
  return DECAYS[step] * (1 + x + square * tail);
}
