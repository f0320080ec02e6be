import { InputError } from "@redoubt/sim-core";

export type FailureStatus = "invalid" | "error" | "timeout" | "memory";

export interface Failure {
  status: FailureStatus;
  message: string;
  /** True if it is charged to the opposing bundle, and not to the entry. */
  isOpponents?: true;
}

/** The submission's own fault. Any other error is ours or the user's, and is never stored as a result. */
export class SubmissionError extends Error {
  override name = "SubmissionError";

  constructor(
    readonly status: FailureStatus,
    message: string,
    readonly isOpponents = false,
  ) {
    super(message);
  }
}

/** Returns the failure that `error` stands for, and throws it again if it is not the submission's. */
export function failureOf(error: unknown): Failure {
  if (!(error instanceof SubmissionError)) throw error;
  const { status, message, isOpponents } = error;
  return { status, message, ...(isOpponents && { isOpponents }) };
}

/** A bundle's failure, as its opponent's run reports it. Its own words stay in its own run, where they are private. */
export const chargedTo = (name: string, { status }: Failure): Failure => ({
  status,
  message: `the opponent ${name} failed`,
  isOpponents: true,
});

export const errorOf = ({ status, message, isOpponents }: Failure) =>
  new SubmissionError(status, message, isOpponents);

/** Runs a check of a bundle's contents, in which bad input makes the submission `invalid`. */
export function invalidUnless<Value>(check: () => Value): Value {
  try {
    return check();
  } catch (error) {
    throw error instanceof InputError ? new SubmissionError("invalid", error.message) : error;
  }
}

/** For whoever runs both bundles: an opponent's failure has its cause too. */
export function explainFailure(
  failure: Failure & { opponent?: Failure | { status: "ok" } },
): string {
  const { message, isOpponents, opponent } = failure;
  return isOpponents && opponent && opponent.status !== "ok"
    ? `${message}: ${opponent.message}`
    : message;
}
