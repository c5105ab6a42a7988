// Pairs the definitions of commands and topics with their handlers.
import type { Dispose } from '../../core/emitter';
import type { JsonObject } from '../../core/json';
import type { Definition, OutputOf, ParamsOf, Role } from './define';

/** Who is asking. The name is logged with their messages and answers. */
export interface Caller {
  role: Role;
  name: string;
}

export const OWNER: Caller = { role: 'owner', name: 'owner' };

/** For what a guest may do only to their own, and the owner to anyone's. */
export function guestName({ role, name }: Caller): string | undefined {
  return role === 'owner' ? undefined : name;
}

type Command<Of> = (params: ParamsOf<Of>, caller: Caller) => OutputOf<Of> | Promise<OutputOf<Of>>;

/** Emits a snapshot first, and returns the way to stop. */
type Topic<Of> = (
  params: ParamsOf<Of>,
  emit: (event: OutputOf<Of>) => void,
  caller: Caller,
) => Dispose | Promise<Dispose>;

export interface Route<Handler> {
  definition: Definition;
  handle: Handler;
}

export interface Routes {
  commands?: Record<string, Route<Command<Definition>>>;
  topics?: Record<string, Route<Topic<Definition>>>;
}

export function commandRoutes<Definitions extends Record<string, Definition>>(
  definitions: Definitions,
  handlers: NoInfer<{ [Name in keyof Definitions]: Command<Definitions[Name]> }>,
): Routes['commands'] {
  return paired(definitions, handlers);
}

export function topicRoutes<Definitions extends Record<string, Definition>>(
  definitions: Definitions,
  handlers: NoInfer<{ [Name in keyof Definitions]: Topic<Definitions[Name]> }>,
): Routes['topics'] {
  return paired(definitions, handlers);
}

function paired<Handler>(definitions: Record<string, Definition>, handlers: JsonObject) {
  return Object.fromEntries(
    Object.entries(definitions).map(([name, definition]) => [
      name,
      { definition, handle: handlers[name] as Handler },
    ]),
  );
}
