import { join, resolve } from 'node:path';
import { CoppiceError } from '../../core/text/phrase';
import type { Store } from '../../engine/checkpoints/store';
import { decodeText } from '../../platform/files/encoding';
import { liesBehindLink } from '../../platform/files/entries';
import { isInside } from '../../platform/files/real-path';
import { contentOf } from '../../platform/git/changes';
import type { Git } from '../../platform/git/git';
import { findId } from '../../platform/git/history';
import { knownKeys } from '../../platform/secrets/known-keys';
import { likeness, nearestPlace, plainLines, traceLines, type Place } from './anchors';
import type { Located } from './message';
import type { Anchor, Thread } from './record';

export type Spot = Pick<Anchor, 'path' | 'line' | 'removed' | 'quote'>;

interface Trace {
  path: string;
  content: Buffer;
  placeOf(anchor: Anchor): Place;
}

const MOST_RENAMES_TRIED = 100;
/** git's own measure for a rename. */
const LEAST_LIKENESS = 0.5;

/** Ties comments to lines, and finds those lines again. */
export class Locator {
  /** By the file as it was when it was commented on. */
  #traces = new Map<string, Trace>();

  constructor(
    private readonly git: Git,
    private readonly store: Store,
  ) {}

  async anchor(spot: Spot): Promise<Anchor> {
    const { cwd } = this.git;
    if (!isInside(cwd, resolve(cwd, spot.path)) || (await liesBehindLink(cwd, spot.path)))
      throw CoppiceError.usage`${spot.path} is outside the agent's folder.`;
    const quote = spot.quote.trim();
    if (spot.removed) return { ...spot, quote };
    const content = await this.#read(spot.path);
    // The window may be an edit behind, and has seen the line with its keys masked.
    const shown = plainLines(knownKeys.mask(await textOf(content)));
    const { line, outdated } = nearestPlace(shown, quote, spot.line);
    if (outdated) return { ...spot, quote };
    const [blob, commit] = await Promise.all([this.store.put(content), findId(this.git, 'HEAD')]);
    return { ...spot, line, quote, blob, commit };
  }

  /** A file is compared again only when it has changed. */
  async locate(threads: Thread[]): Promise<[Thread, Located][]> {
    const traces = new Map<string, Trace>();
    const located: [Thread, Located][] = [];
    for (const thread of threads) {
      const { anchor } = thread;
      const { path, line, removed } = anchor;
      if (removed) {
        located.push([thread, { path, line, outdated: false }]);
        continue;
      }
      const key = `${anchor.blob} ${path}`;
      const trace = traces.get(key) ?? (await this.#trace(anchor, this.#traces.get(key)));
      traces.set(key, trace);
      located.push([thread, { path: trace.path, ...trace.placeOf(anchor) }]);
    }
    this.#traces = traces;
    return located;
  }

  async #trace(anchor: Anchor, known: Trace | undefined): Promise<Trace> {
    let { path } = anchor;
    let content = await this.#read(path);
    if (content.length === 0 && known) content = await this.#read((path = known.path));
    if (content.length > 0 && known?.path === path && known.content.equals(content)) return known;

    // Old checkpoints are pruned, and then the quoted line is all there is to go by.
    const kept = anchor.blob && (await this.store.get(anchor.blob).catch(() => undefined));
    const before = kept ? plainLines(await textOf(kept)) : undefined;
    if (content.length === 0) {
      path = (before && (await this.#newName(anchor, before))) ?? anchor.path;
      content = await this.#read(path);
    }
    const after = plainLines(await textOf(content));
    if (content.length === 0)
      return { path, content, placeOf: ({ line }) => ({ line, outdated: true }) };
    const follow = before && (await traceLines(before, after));
    return {
      path,
      content,
      placeOf: ({ line, quote }) => follow?.(line) ?? nearestPlace(after, quote, line),
    };
  }

  /** Among the files that are new since the comment, the one most like the file that is gone. */
  async #newName({ commit }: Anchor, before: string[]): Promise<string | undefined> {
    const list = (args: string[]) => this.git.fields(args).catch(() => []);
    const added = ['--name-only', '--diff-filter=A', '--no-renames', '--relative', '-z'];
    const candidates = await Promise.all([
      commit ? list(['diff-index', ...added, commit]) : [],
      list(['ls-files', '--others', '--exclude-standard', '-z']),
    ]);
    let best: { path?: string; share: number } = { share: LEAST_LIKENESS };
    for (const path of candidates.flat().slice(0, MOST_RENAMES_TRIED)) {
      const share = likeness(before, plainLines(await textOf(await this.#read(path))));
      if (share > best.share) best = { path, share };
    }
    return best.path;
  }

  #read(path: string): Promise<Buffer> {
    return contentOf(join(this.git.cwd, path)).catch(() => Buffer.alloc(0));
  }
}

async function textOf(content: Buffer): Promise<string> {
  return (await decodeText(content))?.text ?? '';
}
