import {
  type Batch,
  type Encoder,
  type Encoding,
  type EnvironmentSpec,
  findNamed,
  flatEncoding,
  InputError,
  type Side,
} from "@redoubt/sim-core";
import { architectureOf, openModel, type Weights } from "./models/architectures.ts";
import { Categorical, EpsilonGreedy } from "./play/distributions.ts";
import { PolicyTeam } from "./play/policy-team.ts";

/** A model's weights, and how to play with them. Plain data. */
export type Policy<Own extends Weights = Weights> = Own & {
  /** The name of its encoding. */
  network: string;
  /** If given, the outputs are action values, and this is ε. Otherwise they are logits. */
  exploration?: number;
};

/** The side's own, and then the flat one unless it has its own defaults for that. */
export function encodingsOf({ encodings = [] }: Side): readonly Encoding[] {
  const hasFlat = encodings.some(({ name }) => name === flatEncoding.name);
  return hasFlat ? encodings : [...encodings, flatEncoding];
}

export const findEncoding = (side: Side, network: string) =>
  findNamed("network", network, encodingsOf(side));

/** The policy's encoder for this environment. Throws an `InputError` if the weights do not fit it. */
export function encoderFor(policy: Policy, side: Side, spec: EnvironmentSpec): Encoder {
  const encoder = findEncoding(side, policy.network).createEncoder(spec);
  const { inputs, choices } = architectureOf(policy).measure(policy);
  const offered = architectureOf(policy).inputsFrom(encoder);
  if (inputs === offered && choices === encoder.choices && inputs > 0) return encoder;
  throw new InputError(
    `its network has ${inputs} inputs and ${choices} actions, but this scenario and these wrappers give ${offered} and ${encoder.choices}; train it on them`,
  );
}

/** The policy as it is scored: with the same arithmetic on every machine. Dispose of the model afterwards. */
export async function openPolicy(policy: Policy, side: Side, batch: Batch) {
  const { exploration } = policy;
  const encoder = encoderFor(policy, side, batch.spec);
  const model = await openModel(policy, "wasm");
  const choices = exploration === undefined ? new Categorical() : new EpsilonGreedy(exploration);
  return { team: new PolicyTeam(batch, encoder, model, choices), model };
}
