import { InputError } from "@redoubt/sim-core";

export type FailureStatus = "invalid" | "error" | "timeout" | "memory";

export interface Failure {
  status: FailureStatus;
  message: string;
}

/** The submission's own fault. Any other error is ours or the user's, and is never stored as a result. */
export class SubmissionError extends Error {
  override name = "SubmissionError";

  constructor(
    readonly status: FailureStatus,
    message: string,
  ) {
    super(message);
  }
}

/** Returns the failure that `error` stands for, and throws it again if it is not the submission's. */
export function failureOf(error: unknown): Failure {
  if (error instanceof SubmissionError) return { status: error.status, message: error.message };
  throw error;
}

/** Runs a check of a bundle's contents, in which bad input makes the submission `invalid`. */
export function invalidUnless<Value>(check: () => Value): Value {
  try {
    return check();
  } catch (error) {
    throw error instanceof InputError ? new SubmissionError("invalid", error.message) : error;
  }
}
