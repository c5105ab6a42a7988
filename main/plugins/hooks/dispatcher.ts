import type { HookContext, JsonObject, PluginApi, SessionHandle } from '../../core/plugin';
import { joined, msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { act, HOOK_AGENT, type Outcome } from './actions';
import { actInDialect, OwnFailure } from './claude-code/protocol';
import { holds, readingsOf } from './conditions';
import { hooksIn, inOrderOfEvents, summaryOf, type EventName, type Hook } from './definitions';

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
  replies: JsonObject[];
  /** The failures of Claude Code's commands that were kept from answering, and might have objected. */
  unanswered: Words[];
}

/** Runs the hooks that an event calls for, in the order of the settings. */
export class Dispatcher {
  hooks: Hook[] = [];
  /** Each failure of a hook of Claude Code's is told once in a session. */
  readonly #told = new WeakMap<SessionHandle, Set<string>>();
  readonly #background = new Set<Promise<unknown>>();

  constructor(private readonly api: PluginApi) {}

  readSettings(): void {
    const { hooks, problems } = hooksIn(this.api.host.settingsLayers());
    this.hooks = hooks;
    const items = inOrderOfEvents(hooks).map((hook) => ({
      name: hook.event,
      detail: summaryOf(hook),
      file: hook.file,
    }));
    this.api.experimental.setListing('hooks', { items, problems });
    this.api.warn('settings', joined(problems, ' ') || null);
  }

  /** Resolves when the hooks that run in the background have ended. */
  settled(): Promise<unknown> {
    return Promise.all(this.#background);
  }

  /** An event that can be blocked stops at the first objection, and there a failure is one. */
  async fire(
    name: EventName,
    fields: JsonObject,
    { session, signal }: HookContext,
    dialect?: Hook['dialect'],
  ): Promise<Heard> {
    const heard: Heard = { objections: [], contexts: [], replies: [], unanswered: [] };
    for (const hook of this.hooks.filter(
      (each) => each.event === name && each.dialect === dialect,
    )) {
      const mayBlock = canBlock(hook);
      try {
        const event = eventOf(name, fields, session);
        if (!isDue(hook, event, session)) continue;
        if (hook.async) {
          this.#inBackground(hook, event, session);
          continue;
        }
        const { objection, context, reply } = await this.#run(hook, event, { session, signal });
        if (reply) heard.replies.push(reply);
        if (objection) heard.objections.push(msg`The hook "${hook.label}" says: ${objection}`);
        if (context) heard.contexts.push(context);
      } catch (error) {
        signal.throwIfAborted();
        if (mayBlock) heard.objections.push(failure(hook, error));
        else this.#warn(hook, error, session);
        if (
          dialect &&
          !hook.async &&
          hook.action.type === 'shell' &&
          !(error instanceof OwnFailure)
        )
          heard.unanswered.push(failure(hook, error));
      }
      if (mayBlock && heard.objections.length > 0) break;
    }
    return heard;
  }

  async #run(hook: Hook, event: JsonObject, { session, signal }: HookContext): Promise<Outcome> {
    const seconds = hook.timeout ?? DEFAULT_SECONDS[hook.action.type];
    const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
    const occasion = {
      event,
      mayBlock: canBlock(hook),
      session,
      host: this.api.host,
      signal: AbortSignal.any([signal, timeout]),
    };
    const outcome = await (
      hook.dialect ? actInDialect(hook, occasion) : act(hook.action, occasion)
    ).catch((error: unknown) => {
      throw timeout.aborted ? new PhrasedError(msg`It took over ${seconds} s.`) : error;
    });
    const isByProduct =
      !hook.dialect && hook.action.type === 'shell' && !OUTPUT_IS_CONTEXT.includes(hook.event);
    return isByProduct ? { ...outcome, context: undefined } : outcome;
  }

  #warn(hook: Hook, error: unknown, session: SessionHandle): void {
    const [warning, told] = [failure(hook, error), this.#told.get(session) ?? new Set<string>()];
    if (told.has(String(warning))) return;
    if (hook.dialect) this.#told.set(session, told.add(String(warning)));
    session.notify(warning, 'warning');
  }

  /** Nothing waits for the hook, so all that it has to say goes to the user. */
  #inBackground(hook: Hook, event: JsonObject, session: SessionHandle): void {
    if (this.#background.size >= MOST_IN_BACKGROUND)
      throw new PhrasedError(msg`${MOST_IN_BACKGROUND} hooks are still running.`);
    const running = this.#run(hook, event, { session, signal: new AbortController().signal })
      .then(({ objection, context }) => {
        const text = objection ?? context;
        if (text) session.notify(msg`The hook "${hook.label}" says: ${text}`);
      })
      .catch((error: unknown) => this.#warn(hook, error, session))
      .finally(() => this.#background.delete(running));
    this.#background.add(running);
  }
}

/** All of Claude Code's hooks for an event run, whatever one of them does. */
function canBlock(hook: Hook): boolean {
  return BLOCKING.includes(hook.event) && !hook.async && !hook.dialect;
}

function eventOf(event: EventName, fields: JsonObject, session: SessionHandle): JsonObject {
  const { mode, model, agent } = session.info();
  const session_id = (session.parent ?? session).id;
  const about = { session_id, cwd: session.cwd, mode, model, agent };
  return { event, hook_event_name: event, ...about, ...fields };
}

/** Counts the hook as run, if it is to run only once. */
function isDue(hook: Hook, event: JsonObject, session: SessionHandle): boolean {
  // The subagent's own calls would start the hook again, without end.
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
