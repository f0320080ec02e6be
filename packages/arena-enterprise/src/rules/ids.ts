/**
 * A number that counts one kind of thing across the whole batch. The tag exists only for the
 * compiler. It is optional, so arithmetic needs no cast, but one kind is never taken for another.
 */
type Id<Kind> = number & { readonly kind?: Kind };

/** A row of the batch, which holds one episode at a time. */
export type Slot = Id<"slot">;
export type ZoneId = Id<"zone">;
export type HostId = Id<"host">;
export type AttackerId = Id<"attacker">;
export type DefenderId = Id<"defender">;

/** An array that no other kind of id can index. */
export type By<Key extends number, Value = number> = Record<Key, Value>;

/** The same, with the methods of a typed array. */
export type TypedBy<Key extends number, Typed = Int32Array> = By<Key> & Omit<Typed, number>;
