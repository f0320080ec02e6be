// A thread of the server.

import { SubmissionError } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import { Piscina } from "piscina";
import type { Settings } from "../settings.ts";
import { openQueries, type Queries, type Question, type Reply } from "./queries.ts";

let queries: Queries | undefined;

export default async function answer({ name, args }: Question): Promise<Reply> {
  try {
    // Within a task, which closing waits for.
    queries ??= openQueries(Piscina.workerData as Settings);
    return { value: await Reflect.apply(queries[name], null, args) };
  } catch (error) {
    const isAgents = error instanceof SubmissionError;
    if (isAgents || error instanceof InputError) return { refusal: error.message, isAgents };
    throw error;
  }
}
