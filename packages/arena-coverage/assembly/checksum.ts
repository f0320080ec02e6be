import { INPUT } from "./input";

export { input_ptr } from "./input";

// The build gives RECORDS and RECORD_BYTES.
export function run(_length: i32): void {
  let valid = 0;
  for (let record = 0; record < RECORDS; record++) {
    const start = INPUT + record * (RECORD_BYTES + 1);
    let sum = 42 + record;
    for (let byte = 1; byte <= RECORD_BYTES; byte++) sum += load<u8>(start + byte);
    if (i32(load<u8>(start)) !== (sum & 255)) continue;
    // A branch for each record, so that coverage tells which ones were valid.
    if (record === 0) valid |= 1;
    else if (record === 1) valid |= 2;
    else if (record === 2) valid |= 4;
    else if (record === 3) valid |= 8;
    else if (record === 4) valid |= 16;
    else if (record === 5) valid |= 32;
    else if (record === 6) valid |= 64;
    else valid |= 128;
  }
  if (valid === (1 << RECORDS) - 1) unreachable();
}
