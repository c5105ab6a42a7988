import { randomUUID } from 'node:crypto';
import type * as acp from '@agentclientprotocol/sdk';
import type { NoticeLevel } from '../../core/session-handle';
import type { Words } from '../../core/text/phrase';
import { PLAN_TAGS, proposesPlan, withoutPlanTags } from '../../core/text/plan-tags';
import { Coalescer } from '../../core/timing';
import type { SessionEvent, SessionState } from '../../engine/session/contract';
import type { ImageReference, LiveBlock, Row, ToolRow } from '../../engine/session/transcript';
import { EventTranslator } from '../cli/events';
import { compactionWords, retryWords } from '../cli/reporters';
import { say } from '../speech';
import type { Link } from './editor';
import { describeCall, describeOutcome, verbatim } from './tool-calls';

const OUTPUT_EVERY_MS = 200;
const LIVE_OUTPUT_CHARACTERS = 16_000;
const CHUNKS = {
  user: 'user_message_chunk',
  text: 'agent_message_chunk',
  thinking: 'agent_thought_chunk',
} as const;

/** Tells the editor what happens in the conversation. */
export class Narrator {
  /** The calls that have no result yet, by the id of their row, which the editor knows them by. */
  readonly #openCalls = new Map<string, ToolRow>();
  /** The rows that the editor has, or does not want. */
  readonly #told = new Set<string>();
  readonly #outputs = new Map<string, { text: string; isSent: boolean }>();
  readonly #outputSender = new Coalescer(OUTPUT_EVERY_MS, () => this.#sendOutputs());
  readonly #translator = new EventTranslator();
  #reply = newReply();
  #hasSpoken = false;

  constructor(private readonly link: Link) {}

  rowIdOf(callId: string): string | undefined {
    return [...this.#openCalls.values()].find((row) => row.callId === callId)?.id;
  }

  /** Takes these rows as known. */
  skip(rows: Row[]): void {
    for (const { id } of rows) this.#told.add(id);
  }

  /** Rows of the past, each with its result and its images. */
  async replay(rows: Row[]): Promise<void> {
    const { link } = this;
    this.skip(rows);
    for (const row of rows) {
      if (row.kind === 'tool') {
        const outcome = row.outcome ? describeOutcome(row.outcome, link.cwd) : undefined;
        const call = describeCall(row, link.cwd);
        const ended = {
          ...outcome,
          status: outcome?.status ?? 'failed',
          locations: outcome?.locations ?? call.locations,
        };
        await link.update({ sessionUpdate: 'tool_call', toolCallId: row.id, ...call, ...ended });
      } else if (row.kind === 'user' || row.kind === 'text' || row.kind === 'thinking') {
        await this.#chunk(row.kind, row.text, row.id);
        for (const image of row.kind === 'user' ? row.images : []) {
          const content = await this.#image(image);
          if (content)
            await link.update({ sessionUpdate: CHUNKS.user, content, messageId: row.id });
        }
      }
    }
  }

  follow(event: SessionEvent): void {
    if (event.type === 'snapshot') this.#catchUp(event.page.rows);
    else if (event.type === 'reply_delta') this.#stream(event.block);
    else if (event.type === 'output') this.#addOutput(event.rowId, event.text);
    else if (event.type === 'reply_end') this.#endReply(event.rows);
    if (event.type === 'rows' || event.type === 'reply_end') {
      this.skip(event.rows);
      for (const row of event.rows) if (row.kind === 'tool') this.#showCall(row);
      this.#tellOf(event);
    }
  }

  /** Warnings that are new, and retries. */
  followState(changes: Partial<SessionState>): void {
    this.#tellOf({ type: 'state', changes });
  }

  beginTurn(): void {
    this.#hasSpoken = false;
  }

  /** Words of Coppice's own, as a message. */
  speak(text: string): void {
    // Editors that know no message ids join all chunks of a turn.
    void this.#chunk('text', `${this.#hasSpoken ? '\n\n' : ''}${text}\n\n`, randomUUID());
    this.#hasSpoken = false;
  }

  notify(words: Words, severity: NoticeLevel): void {
    const title = say(words);
    if (!title) return;
    if (this.link.editor.showsNotices)
      void this.link.update({ sessionUpdate: 'notice', severity, title });
    else this.speak(title.replace(/^/gm, '> '));
  }

  /** Another process has gone on with the session. */
  #catchUp(rows: Row[]): void {
    void this.replay(rows.slice(rows.findLastIndex(({ id }) => this.#told.has(id)) + 1));
  }

  #tellOf(event: SessionEvent): void {
    for (const each of this.#translator.translate(event)) {
      if (each.type === 'notice') this.notify(each.text, each.level);
      else if (each.type === 'retry') this.notify(retryWords(each), 'warning');
      else if (each.type === 'compaction') this.notify(compactionWords(each), 'info');
    }
  }

  #chunk(kind: keyof typeof CHUNKS, text: string, messageId: string): Promise<void> {
    if (!text) return Promise.resolve();
    return this.link.update({
      sessionUpdate: CHUNKS[kind],
      content: { type: 'text', text },
      messageId,
    });
  }

  #stream({ kind, text }: LiveBlock): void {
    const reply = this.#reply;
    if (kind === 'call') return;
    reply.streamed.add(kind);
    // A plan's tags stand on lines of their own, so it goes out by whole lines.
    const isPlanning = kind === 'text' && this.link.state.mode === 'plan';
    if (kind === 'thinking') return void this.#chunk(kind, text, `${reply.id}:thinking`);
    reply.held += text;
    this.#release(isPlanning ? reply.held.lastIndexOf('\n') + 1 : reply.held.length);
  }

  #release(length: number): void {
    const reply = this.#reply;
    let text = reply.held.slice(0, length);
    reply.held = reply.held.slice(length);
    if (this.link.state.mode === 'plan') {
      const opened = reply.isInPlan ? `${PLAN_TAGS.open}\n${text}` : text;
      reply.isInPlan = proposesPlan(opened);
      text = withoutPlanTags(opened);
    }
    this.#hasSpoken ||= text !== '';
    void this.#chunk('text', text, reply.id);
  }

  #endReply(rows: Row[]): void {
    this.#release(this.#reply.held.length);
    for (const row of rows) {
      if ((row.kind === 'text' || row.kind === 'thinking') && !this.#reply.streamed.has(row.kind))
        void this.#chunk(row.kind, row.text, row.id);
    }
    this.#reply = newReply();
  }

  #showCall(row: ToolRow): void {
    const { link } = this;
    const { id: toolCallId, outcome } = row;
    if (!this.#openCalls.has(toolCallId)) {
      this.#openCalls.set(toolCallId, row);
      void link.update({
        sessionUpdate: 'tool_call',
        toolCallId,
        status: 'pending',
        ...describeCall(row, link.cwd),
      });
    }
    if (!outcome) return;
    this.#openCalls.delete(toolCallId);
    this.#outputs.delete(toolCallId);
    const ended = describeOutcome(outcome, link.cwd);
    void link.update({ sessionUpdate: 'tool_call_update', toolCallId, ...ended });
    if (outcome.images.length > 0) void this.#addImages(toolCallId, ended.content, outcome.images);
  }

  async #addImages(
    toolCallId: string,
    before: acp.ToolCallContent[],
    references: ImageReference[],
  ) {
    const images = await Promise.all(references.map((each) => this.#image(each)));
    const added = images.flatMap((content) =>
      content ? { type: 'content' as const, content } : [],
    );
    await this.link.update({
      sessionUpdate: 'tool_call_update',
      toolCallId,
      content: [...before, ...added],
    });
  }

  /** An image that cannot be read any more must not keep the rest from being shown. */
  #image(reference: ImageReference): Promise<acp.ContentBlock | undefined> {
    const { client, sessionId } = this.link;
    return client.call('session/image', { sessionId, ...reference }).then(
      ({ data, mediaType }) => ({ type: 'image', data, mimeType: mediaType }),
      () => undefined,
    );
  }

  #addOutput(toolCallId: string, added: string): void {
    if (!this.#openCalls.has(toolCallId)) return;
    if (!added)
      return void this.link.update({
        sessionUpdate: 'tool_call_update',
        toolCallId,
        status: 'in_progress',
      });
    const text = ((this.#outputs.get(toolCallId)?.text ?? '') + added).slice(
      -LIVE_OUTPUT_CHARACTERS,
    );
    this.#outputs.set(toolCallId, { text, isSent: false });
    this.#outputSender.request();
  }

  /** Each update replaces the last, so an editor that reads slowly only gets fewer of them. */
  async #sendOutputs(): Promise<void> {
    for (const [toolCallId, output] of this.#outputs) {
      if (output.isSent) continue;
      output.isSent = true;
      await this.link.update({
        sessionUpdate: 'tool_call_update',
        toolCallId,
        content: [verbatim(output.text.toWellFormed())],
      });
    }
  }
}

function newReply() {
  return { id: randomUUID(), streamed: new Set<string>(), held: '', isInPlan: false };
}
