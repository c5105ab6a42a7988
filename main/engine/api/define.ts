import * as z from 'zod';
import { orSay } from '../../core/text/issues';
import { msg } from '../../core/text/phrase';

/** From least to most trusted. */
export const ROLES = ['viewer', 'reviewer', 'driver', 'owner'] as const;
export type Role = (typeof ROLES)[number];

export function isAtLeast(role: Role, least: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(least);
}

/** A command, whose `Output` is its result, or a topic, whose `Output` is its events. */
export interface Definition<Params extends z.ZodType = z.ZodType, Output = unknown> {
  /** The least role that may use it. Below `owner`, it also needs a rule in `features/sharing`. */
  role: Role;
  params: Params;
  /** Carries the type only. */
  output?: [Output];
}

export type ParamsOf<Of> = Of extends Definition<infer Params> ? z.infer<Params> : never;
export type OutputOf<Of> = Of extends Definition<z.ZodType, infer Output> ? Output : never;

/**
 * In two steps, so that the output's type is given while the parameters' is inferred. A shape that
 * builds schemas is given as a function: a run uses few of them, and each would slow every start.
 */
export function define<Output = void>() {
  return <Shape extends z.ZodRawShape>(role: Role, shape: Shape | (() => Shape)) => {
    let params: z.ZodObject<Shape, z.core.$strict> | undefined;
    return {
      role,
      get params() {
        return (params ??= z.strictObject(typeof shape === 'function' ? shape() : shape));
      },
    } as Definition<NonNullable<typeof params>, Output>;
  };
}

/** Ids become parts of paths, so they hold no separator and do not start with a dot. */
export const id = z.string().regex(/^\w[\w.-]{0,99}$/, orSay(msg`not an id`));
export const path = z.string().min(1).max(4096);

export const LONGEST_MESSAGE = 4_000_000;
export const text = z
  .string()
  .max(LONGEST_MESSAGE, orSay(msg`a message holds at most 4 million characters`));
