import type * as v from "valibot";

/**
 * `true` when a stored type and its schema describe the same data, and otherwise a sentence for each
 * difference. `true satisfies Agree<Message, typeof messageSchema>` therefore stops the build when either gains
 * or loses a field or a union member, at any depth, before an export is written that no import accepts.
 */
export type Agree<Type, Schema extends v.GenericSchema> = Compare<Type, v.InferOutput<Schema>>;

// The sentences have no alias, since the compiler would print that in their place.
type Compare<
  Type,
  Checked,
  Sentences =
    | `only in the type: ${Exclude<Facts<Type>, Facts<Checked>> & string}`
    | `only in the schema: ${Exclude<Facts<Checked>, Facts<Type>> & string}`,
> = [Sentences] extends [never]
  ? [Type, Checked] extends [Checked, Type]
    ? true
    : "the type and the schema combine their fields differently"
  : Sentences;

/** A string for each value that a type allows, such as `.content[](tool-call).toolName: string`. */
type Facts<Type, Path extends string = ""> = unknown extends Type
  ? `${Path}: unknown`
  : Type extends readonly (infer Item)[]
    ? Facts<Item, `${Path}[]`>
    : Type extends object
      ? FieldFacts<Type, `${Path}${Tag<Type, "type">}${Tag<Type, "kind">}`>
      : `${Path}${ValueFact<Type>}`;

type FieldFacts<Type, Path extends string> = string extends keyof Type
  ? Facts<Type[keyof Type], `${Path}{}`>
  : { [Key in keyof Type & string]: Facts<Type[Key], `${Path}.${Key}`> }[keyof Type & string];

type ValueFact<Value> = string extends Value
  ? ": string"
  : number extends Value
    ? ": number"
    : ` = ${Value & (string | number | boolean | null | undefined)}`;

/** Tells the members of a union apart, so that a field of one does not pass for a field of another. */
type Tag<Type, Key extends string> =
  Type extends Record<Key, infer Name extends string> ? (string extends Name ? "" : `(${Name})`) : "";
