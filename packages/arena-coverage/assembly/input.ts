export const INPUT = memory.data(16384);

export function input_ptr(): usize {
  return INPUT;
}
