import { Ajv, type ErrorObject } from "ajv";
import type { Static, TSchema } from "typebox";
import { fieldError, unknownName } from "./errors.ts";
import type { Discretion } from "./json-text.ts";

// The schemas are ours and each checks one small file, so start-up time is all that counts.
const ajv = new Ajv({
  verbose: true,
  meta: false,
  validateSchema: false,
  allErrors: true,
  allowUnionTypes: true,
  loopRequired: 1,
  loopEnum: 1,
  code: { optimize: false },
});

/** Returns `data` with its type, or throws one line that names the file, the field and the fix. */
export function checkSchema<Schema extends TSchema>(
  schema: Schema,
  data: unknown,
  source: string,
  discretion?: Discretion,
): Static<Schema> {
  const fault = findFault(schema, data, discretion);
  if (fault) throw fieldError(source, fault.field, fault.problem);
  return data as Static<Schema>;
}

export function findFault(schema: TSchema, data: unknown, discretion: Discretion = {}) {
  const validate = ajv.compile(schema);
  if (validate(data)) return undefined;
  const errors = validate.errors ?? [];
  // A misspelt key is also a missing one, and the misspelling is the cause.
  const error = errors.find(({ keyword }) => keyword === "additionalProperties") ?? errors[0];
  const field = error.instancePath.slice(1).replaceAll("/", ".");
  return { field, problem: describe(error, discretion) };
}

const TYPE_NAMES: Record<string, string> = {
  integer: "a whole number",
  number: "a number",
  string: "text in double quotes",
  boolean: "true or false",
  array: "a list in [ ]",
  object: "an object in { }",
};

function kindOf(data: unknown): string {
  if (typeof data === "string") return "this text";
  if (typeof data === "number") return "this number";
  if (typeof data !== "object" || data === null) return String(data);
  return Array.isArray(data) ? "a list" : "an object";
}

function describe(
  { keyword, params, data, parentSchema, message }: ErrorObject,
  { isSecret }: Discretion,
): string {
  const given = isSecret ? kindOf(data) : String(JSON.stringify(data)).slice(0, 40);
  switch (keyword) {
    case "additionalProperties":
      return parentSchema?.properties
        ? unknownName("key", params.additionalProperty, Object.keys(parentSchema.properties))
        : `${JSON.stringify(params.additionalProperty)} is not a valid name; ${parentSchema?.description}`;
    case "required":
      return `"${params.missingProperty}" is missing; add it`;
    case "type":
      return `must be ${[params.type]
        .flat()
        .map((type) => TYPE_NAMES[type])
        .join(" or ")}, not ${given}`;
    case "enum":
      return isSecret
        ? `must be one of: ${params.allowedValues.join(", ")}`
        : unknownName("value", String(data), params.allowedValues);
    case "minimum":
      return `must be at least ${params.limit}, not ${given}`;
    case "maximum":
      return `must be at most ${params.limit}, not ${given}`;
    case "pattern":
      return `${given} is not allowed; ${parentSchema?.description}`;
    default:
      return String(message).replace("NOT", "not");
  }
}
