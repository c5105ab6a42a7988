// Shortens a session's conversation, and logs how.
import { imagesOf, textBlock, textOf, type Message } from '../../../core/messages';
import type { Model } from '../../../core/models';
import { askAside } from '../../../core/side-request';
import { msg, PhrasedError } from '../../../core/text/phrase';
import {
  afterClearing,
  afterCompaction,
  type Clearing,
} from '../../../engine/log/compaction-records';
import { recentReads } from '../../../engine/log/message-parts';
import { cutAndSaved } from '../../../engine/log/saved-output';
import type { Run } from '../../../engine/session/run';
import { historyTokens, messageTokens, sum, textTokens } from '../../../providers/tokens';
import { toolContext } from '../tool-context';
import type { Gauge } from './gauge';
import {
  allowance,
  clearingThatSuffices,
  countToKeep,
  freeRoom,
  target,
  THRESHOLD,
  unansweredCount,
} from './plan';
import { filesAgain, pinnedToKeep, recapContent, taskTokens, verbatimParts } from './recap';
import { summarise } from './summary';

interface Wishes {
  focus?: string;
  /** In tokens. Short of it, nothing is done while the request still fits. */
  leastGain?: number;
  /** Whether to go on without the summary if it fails. */
  mayTrim?: boolean;
}

/** Of the room that the prompt and the tools leave, new results get at least this. */
const LEAST_FRESH_SHARE = 0.15;
/** A summary that frees less is not worth its request. */
const LEAST_GAIN = 0.1;
/** Enough for the note that says where the whole is. */
const SHORTEST_TOKENS = 100;
const IMAGE_LEFT_OUT = '\n[An image is left out, for lack of room. Read it on its own.]';

export class Compactor {
  constructor(
    private readonly run: Run,
    private readonly model: Model,
    private readonly gauge: Gauge,
  ) {}

  /** Takes the mildest steps that make room. Returns whether there was any to take. */
  async makeRoom(): Promise<boolean> {
    const { room } = this.gauge;
    const before = historyTokens(this.#messages);
    const shortened = await this.#shortenFreshResults();
    const messages = afterClearing(this.#messages, { kept: Infinity, shortened });
    const kept = clearingThatSuffices(messages, room);
    if (kept !== undefined) await this.#clear({ kept, shortened });
    else {
      if (shortened) await this.#clear({ kept: messages.length, shortened });
      await this.summarise({ leastGain: LEAST_GAIN * freeRoom(room) });
    }
    return historyTokens(this.#messages) < before;
  }

  /** Returns whether there was enough to summarise. */
  async summarise({ focus, leastGain = 0, mayTrim = true }: Wishes) {
    const { room } = this.gauge;
    const { journal, workspace, outputFolder } = this.run.session;
    const { compaction } = journal.projection;
    const messages = this.#messages;
    const kept = Math.min(
      countToKeep(messages, room, taskTokens(journal.projection, this.gauge)),
      messages.length - (compaction ? 1 : 0),
    );
    const dropped = messages.slice(0, messages.length - kept);
    const tail = messages.slice(dropped.length);
    const fresh = dropped.slice(compaction ? 1 : 0);
    const verbatim = verbatimParts(dropped, tail, journal.projection, this.gauge);
    const gain = historyTokens(dropped) - verbatim.tokens - allowance('summary', room);
    const isWorthIt = leastGain > 0 && gain >= leastGain;
    // With nothing new to summarise, a recap that was made for a larger window is made again.
    if (fresh.length === 0 && !isWorthIt) return false;
    if (leastGain > 0 && !isWorthIt && historyTokens(messages) < freeRoom(room)) return false;

    const { hooks } = workspace.registry;
    const manual = !mayTrim;
    const wish = await hooks.run('before_compaction', { manual, focus }, this.run.context);
    const earlier = compaction?.summary ?? '';
    const { summary, problem } = await this.#summaryOf(fresh, earlier, wish.focus);
    if (problem && !mayTrim)
      throw new PhrasedError(msg`The conversation was left as it is. ${problem}`);
    const taken = verbatim.tokens + textTokens(summary) + historyTokens(tail);
    const goal = Math.min(target(room), THRESHOLD * historyTokens(messages));
    const forFiles = Math.min(allowance('files', room), goal - taken);
    const read = workspace.tools.get('read');
    const files =
      read && (await filesAgain(recentReads(dropped, tail), forFiles, read, this.#tools));
    const words = await Promise.all(
      verbatim.words.map(({ text, tokens }) => shortenedText(text, tokens, outputFolder)),
    );
    this.run.signal.throwIfAborted();

    const content = recapContent({ ...verbatim, summary, words, files: files ?? [] });
    const sizes = this.#sizes(afterCompaction(messages, { kept, content }));
    journal.append({ type: 'compaction', kept, content, summary, problem, ...sizes });
    await journal.log.settle();
    await hooks.run('after_compaction', { manual, summary }, this.run.context);
    return true;
  }

  get #messages(): Message[] {
    return this.run.session.journal.projection.messages;
  }

  get #tools() {
    return toolContext(this.run, this.model, '');
  }

  /** Several results of one reply may each be within the limit, and together fill the window. */
  #shortenFreshResults(): Promise<Clearing['shortened']> {
    const fresh = this.#messages.slice(this.#messages.length - unansweredCount(this.#messages));
    const { gauge } = this;
    const { journal, outputFolder } = this.run.session;
    const { projection } = journal;
    const free = freeRoom(gauge.room);
    const forRecap =
      taskTokens(projection, gauge) +
      sum(pinnedToKeep(projection, gauge).map(textTokens)) +
      allowance('summary', gauge.room);
    const spare = Math.max(LEAST_FRESH_SHARE * free, free - forRecap);
    const tokens = Math.min(allowance('freshResults', gauge.room), spare);
    return shortenResults(fresh, tokens, outputFolder);
  }

  async #clear(clearing: Pick<Clearing, 'kept' | 'shortened'>): Promise<void> {
    const { journal } = this.run.session;
    const after = afterClearing(this.#messages, clearing);
    if (historyTokens(after) >= historyTokens(this.#messages)) return;
    journal.append({ type: 'clearing', ...clearing, ...this.#sizes(after) });
    await journal.log.settle();
  }

  async #summaryOf(messages: Message[], earlier: string, focus: string | undefined) {
    const { run, model, gauge } = this;
    const { signal, session } = run;
    const purpose = 'summary';
    // A summary may take minutes, and a crash meanwhile must not lose the message that led to it.
    await session.journal.log.flush();
    run.showWait({ phase: 'compacting' });
    return summarise({
      messages,
      earlier,
      focus,
      signal,
      budget: gauge.room.budget,
      longest: Math.max(100, allowance('summary', gauge.room)),
      ask: (system, text, longestAnswer) =>
        askAside(model, { purpose, system, text, longestAnswer, signal }, (usage) =>
          session.journal.append({ type: 'usage', purpose, model: model.name, usage }),
        ),
    }).finally(() => run.showWait(undefined));
  }

  #sizes(after: Message[]) {
    const { room, scale } = this.gauge;
    const size = (messages: Message[]) =>
      Math.round((room.fixed + historyTokens(messages)) * scale);
    return { tokensBefore: size(this.#messages), tokensAfter: size(after) };
  }
}

/** Saves the longest results whole and cuts them, until the messages come to about `tokens`. */
async function shortenResults(
  messages: readonly Message[],
  tokens: number,
  outputFolder: string,
): Promise<Clearing['shortened']> {
  if (historyTokens(messages) <= tokens) return undefined;
  const results = messages.filter(({ role }) => role === 'tool');
  // One result alone was bounded when it was made.
  if (results.length < 2 && historyTokens(results) <= tokens) return undefined;
  let left = tokens - historyTokens(messages.filter(({ role }) => role !== 'tool'));
  const shortened: NonNullable<Clearing['shortened']> = [];
  const shortestFirst = results.toSorted((a, b) => messageTokens(a) - messageTokens(b));
  for (const [index, result] of shortestFirst.entries()) {
    const share = Math.max(SHORTEST_TOKENS, left / (results.length - index));
    left -= Math.min(share, messageTokens(result));
    if (result.role !== 'tool' || messageTokens(result) <= share) continue;
    const text = await shortenedText(textOf(result.content), share, outputFolder);
    const loss = imagesOf(result.content).length > 0 ? IMAGE_LEFT_OUT : '';
    const back = messages.length - messages.indexOf(result);
    shortened.push({ back, content: [textBlock(text + loss)] });
  }
  return shortened.length > 0 ? shortened : undefined;
}

/** Within about that many tokens. A longer text is saved whole, and says where. */
async function shortenedText(text: string, tokens: number, outputFolder: string) {
  const size = textTokens(text);
  if (size <= tokens) return text;
  return cutAndSaved(text, outputFolder, Math.floor((text.length * tokens) / size));
}
