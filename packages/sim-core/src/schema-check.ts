import type { Static, TSchema } from "@sinclair/typebox";
import { Ajv, type ErrorObject } from "ajv";
import { fieldError, unknownName } from "./errors.ts";

// The schemas are ours and each checks one small file, so start-up time is all that counts.
const ajv = new Ajv({
  verbose: true,
  meta: false,
  validateSchema: false,
  allErrors: true,
  allowUnionTypes: true,
  code: { optimize: false },
});

/** Returns `data` with its type, or throws one line that names the file, the field and the fix. */
export function checkSchema<Schema extends TSchema>(
  schema: Schema,
  data: unknown,
  source: string,
): Static<Schema> {
  const validate = ajv.compile<Static<Schema>>(schema);
  if (validate(data)) return data;
  const errors = validate.errors ?? [];
  // A misspelt key is also a missing one, and the misspelling is the cause.
  const error = errors.find(({ keyword }) => keyword === "additionalProperties") ?? errors[0];
  throw fieldError(source, error.instancePath.slice(1).replaceAll("/", "."), describe(error));
}

const TYPE_NAMES: Record<string, string> = {
  integer: "a whole number",
  number: "a number",
  string: "text in double quotes",
  boolean: "true or false",
  array: "a list in [ ]",
  object: "an object in { }",
};

function describe({ keyword, params, data, parentSchema, message }: ErrorObject): string {
  const given = String(JSON.stringify(data)).slice(0, 40);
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
      return unknownName("value", String(data), params.allowedValues);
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
