// Keeps the model of one session abreast of the instructions. What it has been told is in the log.
import { createHash } from 'node:crypto';
import { noteMessage } from '../../core/messages';
import { distinct, msg, sentences, type Words } from '../../core/text/phrase';
import type { Session } from '../../engine/session/session';
import { textTokens } from '../../providers/tokens';
import { fitted, instructionAllowance, tagged, type Instructions } from './fitting';
import { Sources, type Findings, type Roots, type Scope } from './sources';

interface Deeper extends Scope {
  digest: string;
  /** What its pin takes. 0 once it has made way for later ones. */
  tokens: number;
}

/** The digests of the standing instructions, by source. */
const STANDING_KEY = 'instructions.standing';
const DEEPER_KEY = 'instructions.deeper';
const WARNED_KEY = 'instructions.warned';
const MOST_WARNINGS = 20;

const HEADING = 'Follow these instructions. Where they disagree, the later one wins.';
const CHANGED = 'These instructions have changed, and replace what their sources said before.';

export class Briefing {
  readonly #sources: Sources;

  constructor(
    private readonly session: Session,
    roots: Roots,
    findings?: Findings,
  ) {
    this.#sources = new Sources(session.workspace, roots, session.handle, findings);
  }

  async forPrompt(): Promise<string> {
    const standing = await this.#sources.standing();
    this.#keep(STANDING_KEY, digestsOf(standing));
    // After a compaction, a note that was not pinned is gone, and must come again when needed.
    const pinned = this.#deeper.filter(({ tokens }) => tokens > 0);
    this.#keep(DEEPER_KEY, pinned);
    const text = this.#fit(standing);
    return text && `${HEADING}\n${text}`;
  }

  /** The prompt stays as it was sent, so an edit is told in a note. */
  async tellOfEdits(): Promise<void> {
    const standing = await this.#sources.standing();
    const before = (this.session.handle.getState(STANDING_KEY) ?? {}) as Record<string, string>;
    const now = digestsOf(standing);
    const changed = standing.filter(({ source }) => before[String(source)] !== now[String(source)]);
    const gone = Object.keys(before).filter((source) => !(source in now));
    const text = this.#fit(changed);
    if (text) this.#tell(`${CHANGED}\n${text}`);
    if (gone.length > 0) this.#tell(`The instructions of ${gone.join(', ')} no longer hold.`);
    this.#keep(STANDING_KEY, now);
    for (const known of this.#deeper) if (known.tokens > 0) await this.#tellOf(known);
  }

  async tellOfPaths(paths: Iterable<string>): Promise<void> {
    for (const scope of await this.#sources.scopesOf(paths)) {
      if (!this.#deeper.some((each) => pinKey(each) === pinKey(scope))) await this.#tellOf(scope);
    }
    this.#warn([]);
  }

  async #tellOf({ folder, rule }: Scope): Promise<void> {
    const key = pinKey({ folder, rule });
    const { all, globs } = await this.#sources.inScope({ folder, rule });
    const known = this.#deeper.find((each) => pinKey(each) === key);
    const others = this.#deeper.filter((each) => each !== known);
    if (all.length === 0) {
      this.#warn([]);
      if (!known) return;
      this.#tell(`The instructions ${rule ? `of ${rule}` : `for ${folder}/`} no longer hold.`);
      this.session.handle.pin(key, null);
      return this.#keep(DEEPER_KEY, others);
    }
    const digest = digestOf({
      text: [...(globs ?? []), ...all.map(({ text }) => text)].join('\n'),
    });
    if (known?.digest === digest) return;
    const files = [folder && `beneath ${folder}/`, globs && `that match ${globs.join(', ')}`]
      .filter(Boolean)
      .join(' ');
    const lead = `For files ${files}, follow these too. They win over those from above.`;
    const note = `${lead}\n${this.#fit(all, 0.5)}`;
    this.#tell(note);
    this.session.handle.pin(key, note);
    const latest = { folder, rule, digest, tokens: textTokens(note) };
    this.#keep(DEEPER_KEY, this.#unpinOldest([...others, latest]));
  }

  /** A hundred packages' files would leave a compaction no room for anything else. */
  #unpinOldest(all: Deeper[]): Deeper[] {
    let excess = all.reduce((total, { tokens }) => total + tokens, -this.#allowance);
    return all.map((each) => {
      if (excess <= 0 || each.tokens === 0 || each === all.at(-1)) return each;
      excess -= each.tokens;
      this.session.handle.pin(pinKey(each), null);
      return { ...each, tokens: 0 };
    });
  }

  get #deeper(): Deeper[] {
    return (this.session.handle.getState(DEEPER_KEY) ?? []) as Deeper[];
  }

  get #allowance(): number {
    return instructionAllowance(this.session.handle.info().contextWindow ?? Infinity);
  }

  #fit(all: Instructions[], share = 1): string {
    const tokens = Math.floor(this.#allowance * share);
    const { kept, cut } = fitted(all, tokens);
    this.#warn(cut.map((source) => cutWarning(source, tokens)));
    return kept.map(tagged).join('\n');
  }

  /** Gives each warning once in a session, however often the files are read. */
  #warn(more: Words[]): void {
    const warned = (this.session.handle.getState(WARNED_KEY) ?? []) as string[];
    const fresh = distinct([...more, ...this.#sources.problems])
      .filter((text) => !warned.includes(digestOf({ text })))
      .slice(0, Math.max(more.length, MOST_WARNINGS - warned.length));
    for (const text of fresh) this.session.handle.notify(text, 'warning');
    this.#keep(WARNED_KEY, [...warned, ...fresh.map((text) => digestOf({ text }))]);
  }

  /** Straight into the log, so that the note and the record of it cannot be parted. */
  #tell(text: string): void {
    this.session.journal.append({ type: 'message', message: noteMessage(text) });
  }

  #keep(key: string, value: object): void {
    const before = this.session.handle.getState(key) ?? (Array.isArray(value) ? [] : {});
    if (JSON.stringify(before) !== JSON.stringify(value)) this.session.handle.setState(key, value);
  }
}

function cutWarning(source: Words, tokens: number): Words {
  return sentences(
    msg`The model gets only the start of ${source}: its window leaves ${tokens.toLocaleString('en')} tokens for these instructions.`,
    msg`Shorten them, or choose a model with a larger window.`,
  );
}

function pinKey({ folder, rule }: Scope): string {
  return `instructions:${rule ?? folder}`;
}

function digestOf({ text }: { text: Words }): string {
  return createHash('sha256').update(String(text)).digest('hex').slice(0, 12);
}

function digestsOf(all: Instructions[]): Record<string, string> {
  return Object.fromEntries(all.map((each) => [String(each.source), digestOf(each)]));
}
