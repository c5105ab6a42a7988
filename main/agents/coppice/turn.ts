// Connects the loop to a session.
import { messageOf } from '../../core/errors';
import type { HookContext } from '../../core/hooks';
import { runLoop, type RunEnd } from '../../core/loop';
import { noteMessage, textBlock, type AssistantMessage, type Content } from '../../core/messages';
import type { Model, Wait } from '../../core/models';
import { runCalls } from '../../core/pipeline';
import type { Retry } from '../../core/reply';
import { isGuest } from '../../engine/log/authors';
import { TOLD_KEY } from '../../engine/log/projection';
import { noteAbout } from '../../engine/session/checkpointing/restore-notes';
import { replaceIfAsked } from '../../engine/session/history-replacement';
import type { Inbox, QueuedMessage } from '../../engine/session/inbox';
import { attachMentions } from '../../engine/session/mentions';
import type { ModelChoice } from '../../engine/session/model-choice';
import type { ToolHost } from '../../engine/session/tool-host';
import { dropRevokedMessages } from '../../features/sharing/revoked-messages';
import { PARENT } from '../../features/subagents/child-run';
import { DEFAULTS } from '../../platform/config/schema';
import { strings } from './context/messages';
import type { Reconnector } from './reconnector';
import { Replies } from './replies';
import { toolServices } from './tool-services';

export interface RunOptions {
  appendedPrompt?: string;
  maxRequests?: number;
  unattended?: boolean;
  piped?: boolean;
}

export interface TurnHost extends ToolHost {
  inbox: Inbox;
  modelChoice: ModelChoice;
  reconnector: Reconnector;
  options: RunOptions;
  beforeRun: (signal: AbortSignal) => Promise<void>;
  linger(signal: AbortSignal): Promise<void>;
  showRetry(retry: Retry | undefined): void;
  showWait(wait: Wait | undefined): void;
}

const LONGEST_TITLE = 80;
const STOPPED_NOTE = 'The user stopped you here. Do not resume that work unless asked to.';

/** One run of the loop, from a message to the end of all that follows from it. */
export class Turn {
  readonly #replies: Replies;

  constructor(
    private readonly host: TurnHost,
    startingModel: Model,
    private readonly context: HookContext,
  ) {
    this.#replies = new Replies(host, startingModel, context);
  }

  async run(): Promise<RunEnd> {
    const { workspace, journal, inbox, feed, options } = this.host;
    const messagesBefore = journal.projection.messageCount;
    const end = await runLoop({
      hooks: workspace.registry.hooks,
      context: this.context,
      maxRequests:
        options.maxRequests ?? workspace.configuration.settings.maxTurns ?? DEFAULTS.maxTurns,
      hasPending: () => !inbox.isEmpty || inbox.hasNews,
      linger: () => this.host.linger(this.context.signal),
      deliverPending: () => this.#deliver(),
      requestReply: () => this.#requestReply(),
      record: (message) => {
        const nothing = message.stop === 'aborted' && message.content.length === 0;
        if (!nothing) journal.append({ type: 'message', message });
      },
      runCalls: (message) => runCalls(message, this.#toolServices()),
    });
    feed.discardReply();
    this.host.showRetry(undefined);
    this.host.showWait(undefined);
    if (end.cause === 'aborted' && journal.projection.messageCount > messagesBefore) {
      journal.append({ type: 'message', message: noteMessage(STOPPED_NOTE) });
    }
    if (journal.projection.messages.length > 0) journal.append({ type: 'run_end', ...end });
    return end;
  }

  /** In place of `run`. It is no turn, and leaves the last one's end as it was. */
  async compact(): Promise<RunEnd> {
    return { cause: await this.#compactIfAsked() };
  }

  /** A failure is shown, and ends no run. */
  async #compactIfAsked(): Promise<RunEnd['cause']> {
    const { inbox } = this.host;
    const { session, signal } = this.context;
    const focus = inbox.compactionFocus;
    inbox.compactionFocus = undefined;
    try {
      if (focus !== undefined && !(await this.#replies.compact(focus)))
        session.notify(strings.nothingToCompact);
      return 'done';
    } catch (error) {
      if (signal.aborted) return 'aborted';
      session.notify(messageOf(error), 'error');
      return 'error';
    }
  }

  #toolServices() {
    return toolServices(this.host, this.#replies.model, this.context);
  }

  async #deliver(): Promise<string | undefined> {
    const { inbox, journal } = this.host;
    await dropRevokedMessages(this.host);
    this.#tellOfRestores();
    let refusal: string | undefined;
    for (let queued = inbox.first; queued; queued = inbox.first) {
      if (refusal !== undefined) this.context.session.notify(refusal, 'warning');
      refusal = await this.#deliverMessage(queued);
    }
    if (refusal !== undefined) {
      // In the middle of its work, the agent goes on without the message.
      if (journal.projection.messages.at(-1)?.role !== 'tool') return refusal;
      this.context.session.notify(refusal, 'warning');
    }
    for (const source of inbox.newsSources) await source.deliver();
    for (const note of inbox.notes.splice(0)) {
      journal.append({ type: 'message', message: noteMessage(note) });
    }
    return undefined;
  }

  #tellOfRestores(): void {
    const { journal } = this.host;
    const { untold, messages } = journal.projection;
    if (untold.length === 0) return;
    for (const entry of messages.length > 0 ? untold : []) {
      journal.append({ type: 'message', message: noteMessage(noteAbout(entry)) });
    }
    journal.append({ type: 'state', key: TOLD_KEY, value: true });
  }

  /** The message stays in the inbox until it is in the log, so a stop in between returns it. */
  async #deliverMessage({ id, text, images, author }: QueuedMessage): Promise<string | undefined> {
    const { journal, inbox } = this.host;
    // Hooks take a message that starts with a slash for a command, which is not a guest's to run.
    const words = isGuest(author) ? text.replace(/^\//, ' /') : text;
    const written: Content[] = [...(words ? [textBlock(words)] : []), ...images];
    const { hooks, tools, toolContext } = this.#toolServices();
    const isFromAgent = this.context.session.parent !== undefined && author === PARENT;
    const { content, deny } = isFromAgent
      ? { content: written, deny: undefined }
      : await hooks.guard('user_prompt', { content: written }, this.context);
    const read = deny === undefined && !isGuest(author) && tools.get('read');
    const attached = read ? await attachMentions(text, read, toolContext('')) : [];
    this.context.signal.throwIfAborted();
    if (!inbox.take(id)) return undefined;
    if (deny !== undefined) return `The message was not sent: ${deny}`;

    if (!journal.projection.title) journal.append({ type: 'title', title: titleOf(text) });
    const message = { role: 'user' as const, content: [...content, ...attached] };
    journal.append({ type: 'message', message, author });
    return undefined;
  }

  async #requestReply(): Promise<AssistantMessage> {
    await replaceIfAsked(this.host.journal);
    await this.#compactIfAsked();
    this.context.signal.throwIfAborted();
    return this.#replies.next();
  }
}

function titleOf(text: string): string {
  const line = /\S.*/.exec(text)?.[0].trim() ?? 'Image';
  if (line.length <= LONGEST_TITLE) return line;
  return `${line.slice(0, LONGEST_TITLE).replace(/\s\S{0,20}$|[\ud800-\udbff]$/, '')}…`;
}
