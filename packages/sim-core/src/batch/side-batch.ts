import type { Batch, EnvironmentSpec } from "../contract/batch.ts";

/** The places of a side's agents among all of an environment's. */
export function seatsOfSide({ sides }: EnvironmentSpec, name: string): number[] {
  const index = sides.findIndex((side) => side.name === name);
  const first = sides.slice(0, index).reduce((sum, { agents }) => sum + agents, 0);
  return Array.from({ length: sides[index].agents }, (_, agent) => first + agent);
}

const sideAt = (spec: EnvironmentSpec, seat: number) =>
  spec.sides.findIndex(({ name }) => seatsOfSide(spec, name).includes(seat));

function seatsSpec(spec: EnvironmentSpec, seats: readonly number[]): EnvironmentSpec {
  const index = sideAt(spec, seats[0]);
  const { breakdowns = index === 0 ? spec.breakdowns : {}, ...side } = spec.sides[index];
  const agents = seats.map((seat) => spec.agents[seat]);
  return { ...spec, sides: [{ ...side, agents: seats.length }], agents, breakdowns };
}

/** The batch with only those agents, who are all of one side. Stepping it still steps the whole. */
export function seatsBatch(batch: Batch, seats: readonly number[]): Batch {
  const { spec, size } = batch;
  const index = sideAt(spec, seats[0]);
  const isWholeSide = seats.length === spec.sides[index].agents;
  return {
    ...batch,
    spec: seatsSpec(spec, seats),
    agents: seats.map((seat) => batch.agents[seat]),
    rewards: batch.rewards.subarray(index * size, (index + 1) * size),
    changes: isWholeSide ? batch.changesBySide?.[index] : undefined,
    changesBySide: undefined,
    isIdle: (slot, agent) => batch.isIdle(slot, seats[agent]),
    ownReward: (slot, agent) => batch.ownReward(slot, seats[agent]),
  };
}

/** The environment as one of its sides has it. */
export const sideSpec = (spec: EnvironmentSpec, name: string) =>
  spec.sides.length === 1 ? spec : seatsSpec(spec, seatsOfSide(spec, name));

export const sideBatch = (batch: Batch, name: string) =>
  batch.spec.sides.length === 1 ? batch : seatsBatch(batch, seatsOfSide(batch.spec, name));
