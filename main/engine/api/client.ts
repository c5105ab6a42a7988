import type { Dispose } from '../../core/emitter';
import { describeIssues } from '../../core/text/issues';
import { CoppiceError } from '../../core/text/phrase';
import { isAtLeast, type Definition, type OutputOf, type ParamsOf } from './define';
import type { Caller, Route, Routes } from './routes';

type Definitions = Record<string, Definition>;

/** Someone's use of the engine. Role and parameters are checked here, whatever the host. */
export class Client<Commands = Definitions, Topics = Definitions> {
  constructor(
    protected readonly routes: Routes,
    readonly caller: Caller,
  ) {}

  async call<Name extends keyof Commands & string>(
    name: Name,
    params: ParamsOf<Commands[Name]>,
  ): Promise<OutputOf<Commands[Name]>> {
    const { handle, checked } = this.admit(this.routes.commands, name, params);
    return (await handle(checked, this.caller)) as OutputOf<Commands[Name]>;
  }

  async subscribe<Name extends keyof Topics & string>(
    name: Name,
    params: ParamsOf<Topics[Name]>,
    listener: (event: OutputOf<Topics[Name]>) => void,
  ): Promise<Dispose> {
    const { handle, checked } = this.admit(this.routes.topics, name, params);
    return handle(checked, listener as (event: unknown) => void, this.caller);
  }

  /** Whatever the caller's role would allow. */
  protected isOpen(_name: string): boolean {
    return this.caller.role === 'owner';
  }

  protected admit<Handler, Params>(
    routes: Record<string, Route<Handler>> = {},
    name: string,
    params: Params,
  ): { handle: Handler; checked: Params } {
    const route = Object.hasOwn(routes, name) ? routes[name] : undefined;
    if (!route) throw CoppiceError.usage`The engine does not know "${name}".`;
    const { definition, handle } = route;
    const { role } = this.caller;
    if (!this.isOpen(name) || !isAtLeast(role, definition.role))
      throw CoppiceError.forbidden`A ${role} may not use ${name}.`;
    const parsed = definition.params.safeParse(params);
    if (parsed.success) return { handle, checked: parsed.data as Params };
    throw CoppiceError.usage`Refused (${describeIssues(parsed.error, name)}).`;
  }
}
