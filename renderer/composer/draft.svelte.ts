import { del, get, set } from 'idb-keyval';
import { untrack } from 'svelte';
import type { Draft as Message, ImageBlock } from '../backend/contract';
import { t } from '../locale';
import { countLines } from '../ui/format';
import { Stored } from '../ui/stored.svelte';
import { Typed } from '../ui/typed.svelte';
import { prepareImage } from './images';
import { Replies, type Cards } from './replies';

interface Paste {
  /** What stands for it in the text. */
  marker: string;
  text: string;
}

const MOST_IMAGES = 10;
const FOLD_ABOVE = { lines: 15, characters: 2000 };

/** What has been typed for a session and not yet sent. It survives a restart. */
export class Draft {
  readonly replies: Replies;
  #images = $state.raw<ImageBlock[]>([]);
  readonly #imagesKey: string;
  /** Images are too large for local storage. This spares asking the database for every session. */
  readonly #hasImages: Stored<boolean>;
  readonly #text: Typed<string>;
  readonly #pastes: Typed<Paste[]>;
  readonly #held: Typed<string[]>;

  constructor(sessionId: string) {
    this.#text = new Typed(`draft:${sessionId}`, '');
    this.#pastes = new Typed<Paste[]>(`pastes:${sessionId}`, []);
    this.#held = new Typed<string[]>(`held:${sessionId}`, []);
    this.replies = new Replies(`replies:${sessionId}`);
    this.#imagesKey = `images:${sessionId}`;
    this.#hasImages = new Stored(this.#imagesKey, false);
    if (this.#hasImages.value) this.#loadImages().catch(leaveInMemory);
    if (this.held.length === 0) return;
    this.restore(this.held.map((text) => ({ text, images: [] })));
    this.#held.value = [];
  }

  /** The texts that were sent over a network, and are not yet known to have arrived. */
  get held(): string[] {
    return this.#held.value;
  }

  get text(): string {
    return this.#text.value;
  }

  set text(text: string) {
    this.#text.value = text;
  }

  get images(): ImageBlock[] {
    return this.#images;
  }

  set images(images: ImageBlock[]) {
    if (images.length + this.#images.length === 0) return;
    [this.#images, this.#hasImages.value] = [images, images.length > 0];
    const save = async () =>
      images.length > 0 ? set(this.#imagesKey, images) : del(this.#imagesKey);
    save().catch(leaveInMemory);
  }

  get isEmpty(): boolean {
    return this.text.trim() === '' && this.images.length === 0;
  }

  /** The pastes whose marker is still in the text. */
  get pastes(): Paste[] {
    return this.#pastes.value.filter(({ marker }) => this.text.includes(marker));
  }

  /** Returns the marker to insert in place of a long text, or `undefined` for a short one. */
  fold(text: string): string | undefined {
    const lines = countLines(text);
    if (lines <= FOLD_ABOVE.lines && text.length <= FOLD_ABOVE.characters) return undefined;
    const marker = t.composer.paste(this.#pastes.value.length + 1, lines);
    this.#pastes.value = [...this.#pastes.value, { marker, text }];
    return marker;
  }

  /** Adds a text from elsewhere, in a fence that nothing in it can close. */
  quote(heading: string, text: string): void {
    const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
    const fence = '`'.repeat(longest + 1);
    const block = [heading, fence, text, fence].join('\n');
    this.text = `${[this.text.trimEnd(), this.fold(block) ?? block].filter(Boolean).join('\n\n')}\n`;
  }

  unfold(paste: Paste): void {
    this.text = expanded(this.text, [paste]);
  }

  async attach(file: File): Promise<void> {
    const image = await prepareImage(file);
    if (this.images.length >= MOST_IMAGES) throw new Error(t.composer.tooManyImages(MOST_IMAGES));
    this.images = [...this.images, image];
  }

  /** Empties the draft, and returns it as it is to be sent. */
  take(): Message {
    const message = { text: expanded(this.text, this.pastes), images: this.images };
    [this.text, this.images, this.#pastes.value] = ['', [], []];
    return message;
  }

  /** Until the returned function is called, a restart puts the text back in the draft. */
  hold(text: string): () => void {
    this.#held.value = [...this.held, text];
    return () => (this.#held.value = this.held.toSpliced(this.held.indexOf(text), 1));
  }

  /** Empties the draft into `deliver`. The text comes back if that fails, or the page ends first. */
  async send(deliver: (text: string) => Promise<unknown>): Promise<void> {
    const message = this.take();
    const release = this.hold(message.text);
    try {
      await deliver(message.text);
    } catch (error) {
      this.restore([message]);
      throw error;
    } finally {
      release();
    }
  }

  /** Takes in what was typed on cards that have gone unanswered. Returns whether there was any. */
  reclaim(cards: Cards): boolean {
    const texts = this.replies.takeStranded(cards);
    if (texts.length > 0) untrack(() => this.restore(texts.map((text) => ({ text, images: [] }))));
    return texts.length > 0;
  }

  /** Puts messages that were not delivered in front of whatever has been typed since. */
  restore(messages: Message[]): void {
    const texts = [...messages.map(({ text }) => text), this.text];
    this.text = texts.filter((text) => text.trim()).join('\n\n');
    this.images = [...messages.flatMap(({ images }) => images), ...this.images];
  }

  /** Takes out a message that `restore` has put in. Text that has been reworded since stays. */
  withdraw({ text, images }: Message): void {
    const padded = `\n\n${this.text}\n\n`;
    if (text.trim() && !padded.includes(`\n\n${text}\n\n`)) return;
    if (text.trim()) this.text = padded.replace(`\n\n${text}\n\n`, '\n\n').slice(2, -2);
    this.images = this.images.filter(({ data }) => !images.some((image) => image.data === data));
  }

  async #loadImages(): Promise<void> {
    const saved = (await get<ImageBlock[]>(this.#imagesKey)) ?? [];
    this.images = [...saved, ...this.#images];
  }
}

/** Returns a function that gives one `Draft` for each key. */
export function draftShelf(): (key: string) => Draft {
  const drafts = new Map<string, Draft>();
  return (key) => {
    const draft = drafts.get(key) ?? untrack(() => new Draft(key));
    drafts.set(key, draft);
    return draft;
  };
}

/** Where the browser gives no database, images last as long as the page. */
function leaveInMemory(): void {}

/** Text that a paste brings in is not searched again, though it may hold a marker itself. */
function expanded(text: string, [paste, ...rest]: Paste[]): string {
  if (!paste) return text;
  const pieces = text.split(paste.marker).map((piece) => expanded(piece, rest));
  return pieces.join(paste.text);
}
