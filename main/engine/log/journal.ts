import pLimit from 'p-limit';
import { Emitter } from '../../core/emitter';
import type { ReplyBlock } from '../../core/messages';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { Entry, EntryBody } from './entries';
import { readLabel, type Label } from './labels';
import type { SessionLog } from './log';
import { SessionProjection } from './projection';

type Setting = Extract<EntryBody, { type: 'choice' | 'state' }>;

/**
 * A log together with its reading. The log's lock is held only while something is being written,
 * so a session that is merely open in the window can be continued from a terminal.
 */
export class Journal {
  readonly appended = new Emitter<Entry>();
  /** Another process has added to the log. */
  readonly reloaded = new Emitter();
  projection: SessionProjection;
  label: Label = {};
  readonly #labelReadings = pLimit(1);
  #holders = 0;
  #writable = false;
  #waiting: Setting[] = [];

  constructor(readonly log: SessionLog) {
    this.projection = new SessionProjection(log.branch, log.tree.all);
  }

  get isWritable(): boolean {
    return this.#writable;
  }

  /** Must be paired with `letGo` if it succeeds. */
  async hold(): Promise<void> {
    this.#holders++;
    try {
      if (await this.log.acquire()) this.#reload();
    } catch (error) {
      this.#holders--;
      throw error;
    }
    this.#writable = true;
    for (const setting of this.#waiting.splice(0)) this.append(setting);
  }

  async letGo(): Promise<void> {
    if (--this.#holders > 0) return this.log.flush({ durable: true });
    this.#writable = false;
    await this.log.release();
  }

  /** Only between `hold` and `letGo`. */
  append(body: EntryBody): Entry {
    const entry = this.log.append(maskedEntry(body));
    this.projection.add(entry);
    this.appended.emit(entry);
    return entry;
  }

  /** For what can be done without, if another process has the log or there is no log yet. */
  async appendIfFree(body: EntryBody): Promise<void> {
    if (this.#writable) return void this.append(body);
    if (this.log.branch.length === 0) return;
    try {
      await this.hold();
      this.append(body);
      await this.letGo();
    } catch {
      // The next run reports what is wrong with the log.
    }
  }

  /** Takes effect at once, and is logged as soon as it can be. An empty session gets no file. */
  set(setting: Setting): void {
    if (this.#writable) return void this.append(setting);
    this.#waiting.push(setting);
    this.#apply(setting);
    if (this.log.branch.length === 0) return;
    // If the log cannot be had now, the next run tries again and reports what is wrong.
    void this.hold()
      .then(() => this.letGo())
      .catch(() => undefined);
  }

  /** Starts a new branch at an earlier entry. Only between `hold` and `letGo`. */
  async branchOff(parentId: string | null, bodies: EntryBody[]): Promise<void> {
    this.log.tree.moveTo(parentId);
    for (const body of bodies) this.log.append(body);
    await this.log.settle();
    this.#reload();
  }

  /** One at a time, so that a slow reading cannot bring back an older label. */
  async rereadLabel(): Promise<void> {
    const { path } = this.log;
    if (path !== null) this.label = await this.#labelReadings(() => readLabel(path));
  }

  async catchUp(): Promise<void> {
    if (await this.log.catchUp()) this.#reload();
  }

  #reload(): void {
    this.projection = new SessionProjection(this.log.branch, this.log.tree.all);
    for (const setting of this.#waiting) this.#apply(setting);
    this.reloaded.emit();
  }

  #apply(setting: Setting): void {
    this.projection.add({ ...maskedEntry(setting), id: '', parentId: null, at: Date.now() });
  }
}

/** Requests are built from the log, so what is masked here is never sent, now or on a resume. */
function maskedEntry<Body extends EntryBody>(body: Body): Body {
  const masked = knownKeys.maskAll<EntryBody>(body);
  if (masked === body) return body;
  if (masked.type !== 'message' || masked.message.role !== 'assistant') return masked as Body;
  const { message } = masked;
  const original = (body as typeof masked).message.content as ReplyBlock[];
  // A signature does not fit thinking that was changed, and the provider would refuse the request.
  const breaksSeal = message.content.some(
    (block, index) => block.type === 'thinking' && block.sealed && block !== original[index],
  );
  if (!breaksSeal) return masked as Body;
  const content = message.content.flatMap((block) =>
    block.type === 'thinking' ? [] : [{ ...block, native: undefined }],
  );
  return { ...masked, message: { ...message, content } } as Body;
}
