import { checkedChange } from './checks';
import type { Dispose } from './emitter';
import type {
  HookChange,
  HookContext,
  HookEvent,
  HookHandler,
  HookName,
  ReplyPiece,
  StreamFilter,
} from './hooks';
import { isObject } from './json';
import { reviseVerdict, type Verdict } from './permissions';
import { msg, wordsOf, type Words } from './text/phrase';
import { untilAborted } from './timing';

interface Registration<Name extends HookName> {
  plugin: string;
  handler: HookHandler<Name>;
}

type Guard = 'user_prompt' | 'tool_call';
type Outcome<Name extends HookName> = HookEvent<Name> & HookChange<Name>;

/** Runs handlers in the order of registration. Each sees the changes of those before it. */
export class HookRunner {
  readonly #registrations = new Map<HookName, unknown[]>();

  add<Name extends HookName>(plugin: string, name: Name, handler: HookHandler<Name>): Dispose {
    const added = { plugin, handler };
    this.#registrations.set(name, [...this.#of(name), added]);
    return () => {
      const others = this.#of(name).filter((registration) => registration !== added);
      this.#registrations.set(name, others);
    };
  }

  /** A handler that throws is reported and skipped. */
  async run<Name extends Exclude<HookName, Guard | 'permission' | `stream_${string}`>>(
    name: Name,
    event: HookEvent<Name>,
    context: HookContext,
  ): Promise<Outcome<Name>> {
    let outcome = event as Outcome<Name>;
    for (const { plugin, handler } of this.#of(name)) {
      try {
        outcome = { ...outcome, ...(await changeFrom(name, handler, outcome, context)) };
      } catch (error) {
        report(plugin, name, error, context);
      }
    }
    return outcome;
  }

  /** The first denial stands, and a handler that throws denies. */
  async guard<Name extends Guard>(
    name: Name,
    event: HookEvent<Name>,
    context: HookContext,
  ): Promise<HookEvent<Name> & { deny?: Words }> {
    let outcome: HookEvent<Name> & { deny?: string } = event;
    for (const { plugin, handler } of this.#of(name)) {
      try {
        outcome = { ...outcome, ...(await changeFrom(name, handler, outcome, context)) };
      } catch (error) {
        return { ...outcome, deny: failure(plugin, name, error) };
      }
      if (outcome.deny !== undefined) break;
    }
    return outcome;
  }

  async judge(
    event: Omit<HookEvent<'permission'>, 'verdict'> & { verdict: Verdict },
    context: HookContext,
  ): Promise<Verdict> {
    let { verdict } = event;
    for (const { plugin, handler } of this.#of('permission')) {
      try {
        const shown = { ...event, verdict: { ...verdict, reason: String(verdict.reason) } };
        const change = await changeFrom('permission', handler, shown, context);
        if (change.verdict) verdict = reviseVerdict(verdict, change.verdict);
      } catch (error) {
        return { decision: 'deny', reason: failure(plugin, 'permission', error), source: 'hook' };
      }
    }
    return verdict;
  }

  async streamFilter(context: HookContext): Promise<StreamFilter> {
    let filter: StreamFilter = { write: (piece) => [piece], end: () => [] };
    for (const { plugin, handler } of this.#of('stream_start')) {
      const onError = (error: unknown) => report(plugin, 'stream_start', error, context);
      try {
        const change = await changeFrom('stream_start', handler, { filter }, context);
        if (change.filter) filter = withFallback(change.filter, filter, onError);
      } catch (error) {
        onError(error);
      }
    }
    return filter;
  }

  shouldStopStream(event: HookEvent<'stream_delta'>, context: HookContext): boolean {
    return this.#of('stream_delta').some(({ plugin, handler }) => {
      try {
        const change = handler(event, context);
        if (change instanceof Promise) {
          change.catch((error: unknown) => report(plugin, 'stream_delta', error, context));
          return false;
        }
        return change?.stop === true;
      } catch (error) {
        report(plugin, 'stream_delta', error, context);
        return false;
      }
    });
  }

  #of<Name extends HookName>(name: Name): Registration<Name>[] {
    return (this.#registrations.get(name) ?? []) as Registration<Name>[];
  }
}

/** A filter that throws is passed over for the rest of the reply. */
function withFallback(
  filter: StreamFilter,
  fallback: StreamFilter,
  onError: (error: unknown) => void,
): StreamFilter {
  let current = filter;
  const attempt = (use: (filter: StreamFilter) => ReplyPiece[]) => {
    try {
      return [...use(current)];
    } catch (error) {
      onError(error);
      return use((current = fallback));
    }
  };
  return {
    write: (piece) => attempt((each) => each.write(piece)),
    end: () => attempt((each) => each.end()),
  };
}

// Hooks that wind up a stopped run are called with the signal already aborted.
const STOPPED_HOOK_GRACE_MS = 500;

async function changeFrom<Name extends HookName>(
  name: Name,
  handler: HookHandler<Name>,
  event: HookEvent<Name>,
  context: HookContext,
): Promise<Partial<HookChange<Name>>> {
  const given: unknown = handler(event, context);
  // Most handlers return nothing, at once, and need no watching.
  if (given === undefined) return {};
  const change = await untilAborted(Promise.resolve(given), context.signal, STOPPED_HOOK_GRACE_MS);
  return isObject(change) ? checkedChange(name, change) : {};
}

function failure(plugin: string, name: HookName, error: unknown): Words {
  return msg`The ${name} hook of the plugin "${plugin}" failed: ${wordsOf(error)}`;
}

function report(plugin: string, name: HookName, error: unknown, context: HookContext): void {
  if (!context.signal.aborted) context.session.notify(failure(plugin, name, error), 'warning');
}
