import type { TObject, TPartial, TProperties, TSchema } from "typebox";
import * as Type from "typebox";

/** An object that refuses unknown keys, so that a misspelling is never ignored. */
export const strictObject = <Properties extends TProperties>(properties: Properties) =>
  Type.Object(properties, { additionalProperties: false });

/** The same object with every key optional. TypeBox's own would allow unknown keys again. */
export const partial = <Schema extends TObject>(schema: Schema): TPartial<Schema> =>
  Type.Partial(schema, { additionalProperties: false });

/** An object whose keys the user chooses. */
export const namedItems = <Item extends TSchema>(item: Item, maxProperties: number) =>
  Type.Record(Type.String({ pattern: "^[A-Za-z][A-Za-z0-9_-]{0,63}$" }), item, {
    additionalProperties: false,
    maxProperties,
    description: "start with a letter, and use up to 64 letters, digits, _ and -",
  });

export const oneOf = <const Name extends string>(names: readonly Name[]) =>
  Type.Unsafe<Name>({ type: "string", enum: names });

/** An object with the same schema under each of `keys`. */
export const keyedBy = <const Key extends string, Item extends TSchema>(
  keys: readonly Key[],
  item: Item,
) => strictObject(Object.fromEntries(keys.map((key) => [key, item])) as Record<Key, Item>);

export const wholeNumber = (minimum: number, maximum: number) => Type.Integer({ minimum, maximum });

export const odds = () => Type.Number({ minimum: 0, maximum: 1 });

export const seedSchema = () => Type.Unsafe<number | string>({ type: ["number", "string"] });
