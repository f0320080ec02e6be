/** Something the user gave us is wrong. The message is one line: where, what and the fix. */
export class InputError extends Error {
  override name = "InputError";
}

export function messageOf(error: unknown): string {
  // Cleaning up after a fault has failed too. The first fault is the cause.
  if (error instanceof SuppressedError) return messageOf(error.suppressed);
  return typeof error === "object" && error !== null && "message" in error
    ? String(error.message)
    : String(error);
}

/** The message for a name that is not one of `known`. */
export function unknownName(what: string, name: string, known: Iterable<string>): string {
  const choices = [...known];
  const fix = choices.length > 0 ? `use one of: ${choices.join(", ")}` : "there are none";
  return `unknown ${what} ${JSON.stringify(name)}; ${fix}`;
}

export function checkWholeNumber(what: string, value: number, min: number, max: number): void {
  if (!Number.isInteger(value) || value < min || value > max) {
    throw new InputError(`${what} must be a whole number from ${min} to ${max}, not ${value}`);
  }
}

export function fieldError(source: string, field: string, problem: string): InputError {
  return new InputError(`${source}: ${field === "" ? "" : `${field}: `}${problem}`);
}

/** Runs `read`, and names the file and the field in any `InputError` that it throws. */
export function inField<Value>(source: string, field: string, read: () => Value): Value {
  const explain = (error: unknown): never => {
    throw error instanceof InputError ? fieldError(source, field, error.message) : error;
  };
  try {
    const value = read();
    return value instanceof Promise ? (value.catch(explain) as Value) : value;
  } catch (error) {
    return explain(error);
  }
}
