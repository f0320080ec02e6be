import { INPUT } from "./input";

export { input_ptr } from "./input";

function small(round: i32): i32 {
  return round + 1;
}

export function run(_length: i32): void {
  if (load<u8>(INPUT, 0) !== 42) return;
  let sum = 0;
  for (let round = 0; round < i32(load<u8>(INPUT, 1)); round++) {
    if (round < 42) small(round);
    sum += round;
  }
  if (sum === 78) unreachable();
}
