import { INPUT } from "./input";

export { input_ptr } from "./input";

// Each comparison has an `if` of its own: an `&&` would give every prefix the same reward.
export function run(_length: i32): void {
  if (load<u8>(INPUT, 0) === 1)
    if (load<u8>(INPUT, 1) === 2)
      if (load<u8>(INPUT, 2) === 3)
        if (load<u8>(INPUT, 3) === 4) if (load<u8>(INPUT, 4) === 5) unreachable();

  if (load<u8>(INPUT, 0) > 16)
    if (load<u8>(INPUT, 0) < 32) if (load<u8>(INPUT, 1) > load<u8>(INPUT, 2)) unreachable();

  if (load<u8>(INPUT, 9) === 0)
    if (load<u8>(INPUT, 10) !== 0) if (load<u8>(INPUT, 11) === 0) unreachable();
}
