import type { HookContext, JsonObject, PluginApi, SessionHandle } from '../../core/plugin';
import { joined, msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { act, HOOK_AGENT, type Outcome } from './actions';
import { holds, readingsOf } from './conditions';
import { hooksIn, type EventName, type Hook } from './definitions';

const DEFAULT_SECONDS = { shell: 60, http: 60, prompt: 60, subagent: 300 };
const BLOCKING: EventName[] = ['UserPromptSubmit', 'PreToolUse'];
/** At other events, what a command prints is a by-product and not meant for the model. */
const OUTPUT_IS_CONTEXT: EventName[] = [
  'SessionStart',
  'SessionResume',
  'UserPromptSubmit',
  'PreUserMessage',
];
const MOST_IN_BACKGROUND = 50;

export interface Heard {
  /** With the hook's name. */
  objections: Words[];
  contexts: string[];
}

/** Runs the hooks that an event calls for, in the order of the settings. */
export class Dispatcher {
  hooks: Hook[] = [];
  readonly #background = new Set<Promise<unknown>>();

  constructor(private readonly api: PluginApi) {}

  readSettings(): void {
    const { hooks, problems } = hooksIn(this.api.host.settingsLayers());
    this.hooks = hooks;
    this.api.warn('settings', joined(problems, ' ') || null);
  }

  /** Resolves when those that run in the background have ended. */
  settled(): Promise<unknown> {
    return Promise.all(this.#background);
  }

  /** An event that can be blocked stops at the first objection, and there a failure is one. */
  async fire(
    name: EventName,
    fields: JsonObject,
    { session, signal }: HookContext,
  ): Promise<Heard> {
    const heard: Heard = { objections: [], contexts: [] };
    for (const hook of this.hooks.filter(({ event }) => event === name)) {
      const mayBlock = BLOCKING.includes(name) && !hook.async;
      try {
        const event = eventOf(name, fields, session);
        if (!isDue(hook, event, session)) continue;
        if (hook.async) this.#inBackground(hook, event, session);
        const { objection, context } = hook.async
          ? {}
          : await this.#run(hook, event, { session, signal }, mayBlock);
        if (objection) heard.objections.push(msg`The hook "${hook.label}" says: ${objection}`);
        if (context) heard.contexts.push(context);
      } catch (error) {
        signal.throwIfAborted();
        if (mayBlock) heard.objections.push(failure(hook, error));
        else session.notify(failure(hook, error), 'warning');
      }
      if (mayBlock && heard.objections.length > 0) break;
    }
    return heard;
  }

  async #run(
    hook: Hook,
    event: JsonObject,
    { session, signal }: HookContext,
    mayBlock: boolean,
  ): Promise<Outcome> {
    const seconds = hook.timeout ?? DEFAULT_SECONDS[hook.action.type];
    const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
    const occasion = { event, mayBlock, session, host: this.api.host };
    const outcome = await act(hook.action, {
      ...occasion,
      signal: AbortSignal.any([signal, timeout]),
    }).catch((error: unknown) => {
      throw timeout.aborted ? new PhrasedError(msg`It took over ${seconds} s.`) : error;
    });
    const isByProduct = hook.action.type === 'shell' && !OUTPUT_IS_CONTEXT.includes(hook.event);
    return isByProduct ? { ...outcome, context: undefined } : outcome;
  }

  /** Nothing waits for it, so all that it has to say goes to the user. */
  #inBackground(hook: Hook, event: JsonObject, session: SessionHandle): void {
    if (this.#background.size >= MOST_IN_BACKGROUND)
      throw new PhrasedError(msg`${MOST_IN_BACKGROUND} hooks are still running.`);
    const running = this.#run(hook, event, { session, signal: new AbortController().signal }, false)
      .then(({ objection, context }) => {
        const text = objection ?? context;
        if (text) session.notify(msg`The hook "${hook.label}" says: ${text}`);
      })
      .catch((error: unknown) => session.notify(failure(hook, error), 'warning'))
      .finally(() => this.#background.delete(running));
    this.#background.add(running);
  }
}

function eventOf(event: EventName, fields: JsonObject, session: SessionHandle): JsonObject {
  const { mode, model, agent } = session.info();
  const session_id = (session.parent ?? session).id;
  return {
    event,
    hook_event_name: event,
    session_id,
    cwd: session.cwd,
    mode,
    model,
    agent,
    ...fields,
  };
}

/** Counts it as run, if it is to run only once. */
function isDue(hook: Hook, event: JsonObject, session: SessionHandle): boolean {
  // Its own calls would start it again, without end.
  if (hook.action.type === 'subagent' && event.agent === HOOK_AGENT) return false;
  const readings = readingsOf(event, session.cwd);
  const { if: condition } = hook;
  if (condition && !readings.some((reading) => holds(condition, reading))) return false;
  if (!hook.only_once) return true;
  const [owner, key] = [session.parent ?? session, `hooks.ran:${hook.id}`];
  if (owner.getState(key)) return false;
  owner.setState(key, true);
  return true;
}

function failure({ label }: Hook, error: unknown): Words {
  return msg`The hook "${label}" failed. ${wordsOf(error)}`;
}
