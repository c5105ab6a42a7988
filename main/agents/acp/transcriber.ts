// Writes what an agent says and does during a run into the session's log.
import type * as acp from '@agentclientprotocol/sdk';
import pLimit from 'p-limit';
import { isObject } from '../../core/json';
import {
  madeUpId,
  textBlock,
  type AssistantMessage,
  type StopReason,
  type TextBlock,
  type ThinkingBlock,
  type ToolCallBlock,
  type ToolResultMessage,
} from '../../core/messages';
import { wordsOf } from '../../core/text/phrase';
import { cutAndSaved } from '../../engine/log/saved-output';
import type { CallFacts, Reported } from '../../engine/permissions/call-facts';
import { CHECKLIST_KEY } from '../../engine/session/checklist';
import { summaryLine } from '../../engine/session/rows';
import type { Run } from '../../engine/session/run';
import { knownKeys } from '../../platform/secrets/known-keys';
import {
  diffViews,
  factsFor,
  imageIn,
  isFilledIn,
  merged,
  textsOf,
  wordsIn,
  type Told,
} from './calls';
import type { Link } from './link';
import { flood, WireFault } from './wire';

const LONGEST_REPLY = 4_000_000;
const LONGEST_RESULT = 30_000;
const LONGEST_OUTPUT = 4_000_000;
const MOST_CALLS = 10_000;
const MOST_STEPS = 200;
/** Some agents say that a call runs, and then ask whether it may. */
const TIME_TO_ASK_MS = 200;

export interface Call {
  /** Agents may use an id again in a later turn, so the log has one of its own. */
  id: string;
  told: Told;
  /** As it was logged. */
  facts?: CallFacts;
  output: string;
  startedAt?: number;
  isAsking?: boolean;
  /** What Coppice has answered, if that was no. */
  refusal?: string;
  isOver?: boolean;
  /** Called when it is over. */
  onOver?: () => void;
}

export class Transcriber {
  /** Whether the agent has said or done anything since this was last cleared. */
  hasGoneOn = false;
  /** Why it takes no more. */
  fault: WireFault | undefined;
  readonly #calls = new Map<string, Call>();
  /** What the calls that were not refused have named. */
  readonly #reported = { paths: new Set<string>(), commands: new Set<string>() };
  readonly #inOrder = pLimit(1);
  #reply: (TextBlock | ThinkingBlock)[] = [];
  #messageId: unknown;
  #written = 0;
  #callCount = 0;

  constructor(
    private readonly run: Run,
    private readonly link: Link,
    private readonly model: () => string,
    /** No call is open, so the agent is about to ask its model again. Its next requests wait for this. */
    private readonly onRoundEnd: () => Promise<void>,
  ) {}

  get reported(): Reported {
    return { paths: [...this.#reported.paths], commands: [...this.#reported.commands] };
  }

  hear(update: acp.SessionUpdate): void {
    this.#inOrder(() => (this.fault ? undefined : this.#take(update))).catch((error: unknown) =>
      this.link.break((this.fault ??= new WireFault(wordsOf(error)))),
    );
  }

  /** Logs the call that permission is asked for, after all that came before it. */
  asked(update: Told): Promise<{ call: Call; facts: CallFacts }> {
    return this.#inOrder(() => {
      // An agent may ask about a call that it has already reported as over, or use its id again.
      if (this.#calls.get(update.toolCallId)?.isOver) this.#calls.delete(update.toolCallId);
      const call = this.#callFor({ ...update, status: undefined });
      call.isAsking = true;
      this.#log(call);
      return { call, facts: this.#factsOf(call) };
    });
  }

  start(call: Call): void {
    if (call.startedAt !== undefined || call.isAsking || call.refusal !== undefined || call.isOver)
      return;
    call.startedAt = Date.now();
    this.#log(call);
    this.run.showStarted(call.id);
  }

  /** The agent may never say that a call which was refused is over. */
  refuse(call: Call, refusal: string): Promise<void> {
    call.refusal = refusal;
    this.hasGoneOn = false;
    return this.#inOrder(() => this.#finish(call));
  }

  /** At the end of a prompt, however that came. Returns the last words, if it ended with any. */
  flush(stop: StopReason): Promise<AssistantMessage | undefined> {
    return this.#inOrder(() => {
      for (const call of this.#calls.values()) {
        if (!call.isOver && isFilledIn(call.told)) this.#log(call);
        this.#close(call);
      }
      return this.#logReply([], stop);
    });
  }

  async #take(update: acp.SessionUpdate): Promise<void> {
    const { handle } = this.run.session;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return this.#write('text', update);
      case 'agent_thought_chunk':
        return this.#write('thinking', update);
      case 'tool_call':
        if (
          this.#calls.get(update.toolCallId)?.isOver &&
          update.status !== 'completed' &&
          update.status !== 'failed'
        )
          this.#calls.delete(update.toolCallId);
        return this.#follow(update);
      case 'tool_call_update':
        return this.#follow(update);
      case 'plan': {
        const steps = update.entries
          .slice(0, MOST_STEPS)
          .map(({ content, status }) => ({ content: content.slice(0, 1000), status }));
        this.#count(JSON.stringify(steps).length);
        return handle.setState(CHECKLIST_KEY, steps);
      }
      case 'notice': {
        const { severity, title, description } = update;
        const text = [title, description].filter(Boolean).join('\n').slice(0, 2000);
        this.#count(1000 + text.length);
        return handle.notify(
          text,
          severity === 'error' || severity === 'warning' ? severity : 'info',
        );
      }
    }
  }

  #count(characters: number): void {
    if ((this.#written += characters) > LONGEST_REPLY) throw flood(this.link.entry.title);
  }

  #write(type: 'text' | 'thinking', { content, messageId }: acp.ContentChunk): void {
    const images = imageIn(content);
    // A reply cannot hold an image, and a result can.
    if (images.length > 0)
      this.#logWhole({ name: 'image', kind: 'other', args: {} }, { content: images });
    const text = wordsIn(content);
    if (!text) return;
    this.#count(text.length);
    this.hasGoneOn = true;
    this.#logAnnounced();
    if (messageId && this.#messageId && messageId !== this.#messageId) this.#logReply([]);
    this.#messageId = messageId;
    const last = this.#reply.at(-1);
    if (last?.type === type) last.text += text;
    else this.#reply.push({ type, text });
    this.run.live.addDelta(type, text);
  }

  async #follow(update: Told): Promise<void> {
    if (this.#calls.get(update.toolCallId)?.isOver) return;
    const call = this.#callFor(update);
    const { status } = call.told;
    const printed = printedIn(update, call);
    if (printed) {
      this.start(call);
      call.output = (call.output + printed).slice(-LONGEST_OUTPUT);
      this.run.live.addOutput(call.id, printed);
    }
    if (status === 'completed' || status === 'failed') return this.#finish(call);
    if (status !== 'in_progress' || !isFilledIn(call.told) || call.facts) return;
    this.#log(call);
    setTimeout(() => this.start(call), TIME_TO_ASK_MS).unref();
  }

  #callFor(update: Told): Call {
    const known = this.#calls.get(update.toolCallId);
    if (known) return Object.assign(known, { told: merged(known.told, update) });
    this.#countCall();
    this.#logAnnounced();
    const call = { id: madeUpId(), told: merged(undefined, update), output: '' };
    this.#calls.set(update.toolCallId, call);
    this.hasGoneOn = true;
    this.run.live.addDelta('call', this.#factsOf(call).name);
    return call;
  }

  #countCall(): void {
    if (++this.#callCount > MOST_CALLS) throw flood(this.link.entry.title);
  }

  #factsOf({ told, id }: Call): CallFacts {
    return factsFor(told, id, this.run.session.workspace.cwd);
  }

  /** Once the agent turns to something else, no more is to come of what a call is. */
  #logAnnounced(): void {
    for (const call of this.#calls.values())
      if (!call.facts && !call.isOver && isFilledIn(call.told)) this.#log(call);
  }

  #log(call: Call): void {
    if (!call.facts) this.#logReply([blockFor((call.facts = this.#factsOf(call)))]);
  }

  #logReply(calls: ToolCallBlock[], stop: StopReason = 'end'): AssistantMessage | undefined {
    const content = [...this.#reply.splice(0), ...calls];
    if (content.length === 0) return undefined;
    const message = { role: 'assistant' as const, content, model: this.model(), api: 'acp', stop };
    this.run.record(message);
    return message;
  }

  #logWhole(
    facts: Omit<CallFacts, 'id'>,
    result: Pick<ToolResultMessage, 'content' | 'view'>,
  ): void {
    const id = madeUpId();
    this.#countCall();
    this.#logReply([blockFor({ ...facts, id })]);
    this.run.record({ role: 'tool', callId: id, name: facts.name, isError: false, ...result });
  }

  async #finish(call: Call): Promise<void> {
    if (call.isOver) return;
    const { run } = this;
    const { workspace, outputFolder } = run.session;
    const { told, refusal, output, startedAt } = call;
    this.#log(call);
    this.start(call);
    this.#close(call);
    const isError = refusal !== undefined || told.status === 'failed';
    const raw = typeof told.rawOutput === 'string' ? told.rawOutput : '';
    const text = refusal ?? (textsOf(told).join('\n\n') || output || raw);
    const images = (told.content ?? []).flatMap((each) =>
      each.type === 'content' ? imageIn(each.content) : [],
    );
    const views = isError ? [] : await diffViews(told, workspace.cwd);
    run.record({
      role: 'tool',
      callId: call.id,
      name: call.facts?.name ?? '',
      content: [
        textBlock(await cutAndSaved(knownKeys.maskAll(text), outputFolder, LONGEST_RESULT)),
        ...images,
      ],
      isError,
      view: views.length === 1 ? views[0] : undefined,
      durationMs: startedAt && Date.now() - startedAt,
    });
    // A row shows one file.
    for (const view of views.length > 1 ? views : [])
      this.#logWhole(
        { name: 'edit', kind: 'edit', args: { path: view.path }, summary: view.path },
        { content: [], view },
      );
    this.#written = 0;
    this.link.wire.noteProgress();
    workspace.changes.poke();
    if ([...this.#calls.values()].every(({ isOver }) => isOver)) await this.onRoundEnd();
  }

  /** Notes what it may have written, and lets go of all else that is known of it. */
  #close(call: Call): void {
    if (call.isOver) return;
    const { kind, paths = [], args } = this.#factsOf(call);
    if (call.refusal === undefined && kind === 'edit')
      for (const path of paths) this.#reported.paths.add(path);
    if (call.refusal === undefined && kind === 'exec')
      this.#reported.commands.add(String(args.command));
    Object.assign(call, { isOver: true, told: { toolCallId: call.told.toolCallId }, output: '' });
    call.onOver?.();
  }
}

function blockFor({ id, name, kind, args, summary = '' }: CallFacts): ToolCallBlock {
  return {
    type: 'tool_call',
    id,
    name,
    arguments: JSON.stringify(args),
    shown: { kind, summary: summaryLine(summary, {}) },
  };
}

/** What a command has printed since the last update. Codex sends that, and opencode all so far. */
function printedIn(update: Told, { told, output }: Call): string {
  const delta = update._meta?.terminal_output_delta ?? update._meta?.terminal_output;
  if (isObject(delta) && typeof delta.data === 'string') return delta.data;
  if (told.kind !== 'execute' || update.status !== 'in_progress') return '';
  const whole = textsOf(update).join('\n\n');
  return whole.startsWith(output) ? whole.slice(output.length) : '';
}
