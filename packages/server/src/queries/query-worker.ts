// A thread of the server.

import { SubmissionError } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import { Piscina } from "piscina";
import type { Settings } from "../settings.ts";
import { type Answer, openQueries, type Question } from "./queries.ts";

const queries = openQueries(Piscina.workerData as Settings);

export default async function answer({ name, args }: Question): Promise<Answer> {
  try {
    return { value: await Reflect.apply((await queries)[name], null, args) };
  } catch (error) {
    const isAgents = error instanceof SubmissionError;
    if (isAgents || error instanceof InputError) return { refusal: error.message, isAgents };
    throw error;
  }
}
