// What the `code` tool answers.
import { stat } from 'node:fs/promises';
import { isInside, realDestination, resolvePath } from '../../platform/files/real-path';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { CodePlace } from './contract';
import { at, bounded, listed } from './listing';
import { Navigation, serverOrRefusal, unreadable, type Declaration } from './navigation';
import { linesOf } from './protocol';
import type { Servers } from './servers';
import { holding, NEWEST_FIRST, readSource, shownPath } from './sources';
import type { CodeArgs } from './tool';

const WAIT_SECONDS = 60;
const MOST_LINES = 100;
const MOST_SYMBOLS = 300;
/** Of the files that hold a name, this many are searched for its declaration. */
const MOST_OUTLINED = 10;
const LONGEST_LINE = 160;

export async function answer(servers: Servers, args: CodeArgs, stop: AbortSignal): Promise<string> {
  const limit = AbortSignal.timeout(WAIT_SECONDS * 1000);
  const inquiry = new Inquiry(servers, AbortSignal.any([stop, limit]));
  const { cwd } = servers.workspace;
  const path = await realDestination(resolvePath(cwd, args.path || '.'));
  const isFolder = isInside(cwd, path) && (await stat(path).catch(() => undefined))?.isDirectory();
  try {
    return (await inquiry.lines({ ...args, path }, isFolder === true)).join('\n');
  } catch (error) {
    if (!limit.aborted) throw error;
    const advice = 'It may still be loading the project. Use grep, or try again later.';
    throw new Error(`The language server did not answer within ${WAIT_SECONDS} s. ${advice}`, {
      cause: error,
    });
  }
}

type Query = CodeArgs & { path: string };

class Inquiry {
  readonly #navigation: Navigation;

  constructor(
    private readonly servers: Servers,
    private readonly signal: AbortSignal,
  ) {
    this.#navigation = new Navigation(servers, signal);
  }

  async lines(query: Query, isFolder: boolean): Promise<string[]> {
    const { action, path, name } = query;
    if (action === 'diagnostics') return this.#diagnostics(path, isFolder);
    if (isFolder && !name) throw new Error('Give a name, or the path of a file.');
    if (!isFolder) await serverOrRefusal(this.servers, path);
    if (action === 'symbols') return this.#symbols(query, isFolder);
    const place = isFolder ? await this.#findIn(path, name ?? '') : await this.#locate(query);
    const nothing = `The language server knows of nothing for ${at(this.#shown(place))}.`;
    if (action === 'hover') return [(await this.#navigation.hover(place)) || nothing];
    const places = await this.#navigation[action](place);
    return places.length > 0 ? this.#quoted(places) : [nothing];
  }

  async #diagnostics(path: string, isFolder: boolean): Promise<string[]> {
    const { servers, signal } = this;
    if (!isFolder) await serverOrRefusal(servers, path);
    const files = isFolder ? await servers.sourcesIn(path, NEWEST_FIRST, signal) : [path];
    const { checked, left, troubles } = await servers.check(files, signal);
    if (checked.length === 0) {
      if (troubles.length > 0) throw new Error(troubles.join('\n'));
      signal.throwIfAborted();
      if (!isFolder) throw unreadable(servers.workspace, path);
      throw new Error('No language server is set up for any file there.');
    }
    const problems = await servers.problems((each) => checked.includes(each));
    const count = `${checked.length} ${checked.length > 1 ? 'files' : 'file'}`;
    return [
      problems.length > 0 ? `Problems in ${count} checked:` : `No problems in ${count} checked.`,
      ...listed(problems, MOST_LINES),
      ...troubles.map((trouble) => `[${String(trouble)}]`),
      ...(left > 0 ? [`[Not checked: ${left} more. Narrow it with path.]`] : []),
    ];
  }

  async #symbols({ path, name = '' }: Query, isFolder: boolean): Promise<string[]> {
    const matches = (symbol: Declaration) =>
      isInside(path, symbol.path) && symbol.name.toLowerCase().includes(name.toLowerCase());
    const found = isFolder
      ? await this.#fromEach(path, ['--ignore-case', ...holding(name)], ([file = '']) =>
          this.#navigation.search(name, file),
        )
      : await this.#navigation.outline(path);
    const lines = found.filter(matches).map((symbol) => {
      const place = isFolder
        ? at(this.#shown(symbol))
        : `${'  '.repeat(symbol.depth)}${symbol.line}`;
      return `${place} ${symbol.kind} ${symbol.name}`;
    });
    return lines.length > 0 ? bounded(lines, MOST_SYMBOLS) : ['No symbols found.'];
  }

  /** Asks each server that has files which pass the filter. Fails only if all do. */
  async #fromEach<Each>(
    folder: string,
    filter: string[],
    ask: (files: string[]) => Promise<Each[]>,
  ): Promise<Each[]> {
    const files = await this.servers.sourcesIn(folder, filter, this.signal);
    const grouped = await this.servers.byServer(files.sort().slice(0, MOST_SYMBOLS));
    const answers = await Promise.allSettled([...grouped.values()].map(ask));
    const [first] = answers;
    if (first?.status === 'rejected' && answers.every(({ status }) => status === 'rejected'))
      throw first.reason;
    return answers.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
  }

  /** The one declaration of a name, or else a use of it. */
  async #findIn(folder: string, name: string): Promise<CodePlace> {
    const word = lastWordOf(name);
    const uses: string[] = [];
    const declarations = await this.#fromEach(
      folder,
      ['--word-regexp', ...holding(word)],
      async (files) => {
        const isIt = (each: Declaration) =>
          lastWordOf(each.name) === word && isInside(folder, each.path);
        const found = (await this.#navigation.search(word, files[0] ?? '')).filter(isIt);
        uses.push(...files);
        // Not every server can search, and TypeScript's searches only the projects that are open.
        for (const file of found.length > 0 ? [] : files.slice(0, MOST_OUTLINED))
          found.push(...(await this.#navigation.outline(file)).filter(isIt));
        return found;
      },
    );
    const [first, second] = declarations;
    if (second) {
      const places = (await this.#quoted(declarations)).join('\n');
      throw new Error(
        `${name} is declared more than once. Give the path and line of one:\n${places}`,
      );
    }
    const path = first?.path ?? uses[0];
    if (!path) throw new Error(`${name} is in no file that a language server is set up for.`);
    return this.#locate({ path, line: first?.line, name });
  }

  /** Models count columns badly, so they give a name, and a line if it is there more than once. */
  async #locate({ path, line, name }: Omit<Query, 'action'>): Promise<CodePlace> {
    const { workspace } = this.servers;
    const shown = shownPath(workspace, path);
    const text = await readSource(workspace, path);
    if (text === undefined) throw unreadable(workspace, path);
    const lines = linesOf(text);
    if (line !== undefined && lines[line - 1] === undefined)
      throw new Error(`${shown} has no line ${line}. It has ${lines.length}.`);
    if (!name) {
      if (line === undefined) throw new Error('Give the name to look up, and its line if you can.');
      const declared = (await this.#navigation.outline(path)).find((each) => each.line === line);
      return (
        declared ?? { path, line, column: Math.max(0, lines[line - 1]?.search(/\S/) ?? 0) + 1 }
      );
    }

    const word = lastWordOf(name);
    const escaped = word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
    const whole = new RegExp(`(?<![\\p{L}\\p{N}_$])${escaped}(?![\\p{L}\\p{N}_$])`, 'u');
    const outline = line === undefined ? await this.#navigation.outline(path) : [];
    const near = line ?? outline.find((each) => lastWordOf(each.name) === word)?.line ?? 1;
    const [nearest] = lines
      .map((each, index) => ({ path, line: index + 1, column: each.search(whole) + 1 }))
      .filter(({ column }) => column > 0)
      .sort((a, b) => Math.abs(a.line - near) - Math.abs(b.line - near) || b.line - a.line);
    if (!nearest) throw new Error(`${word} is not in ${shown}.`);
    return nearest;
  }

  /** With their lines, if they are in the workspace. */
  async #quoted(places: CodePlace[]): Promise<string[]> {
    const { workspace } = this.servers;
    const sorted = places.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
    const files = new Map<string, string[]>();
    for (const { path } of sorted.slice(0, MOST_LINES)) {
      if (files.has(path) || !isInside(workspace.cwd, await realDestination(path))) continue;
      files.set(path, linesOf((await readSource(workspace, path)) ?? ''));
    }
    const lineOf = (place: CodePlace) => {
      const source = knownKeys.mask(files.get(place.path)?.[place.line - 1]?.trim() ?? '');
      return `${at(this.#shown(place))} ${source.slice(0, LONGEST_LINE).toWellFormed()}`.trimEnd();
    };
    return bounded(sorted.map(lineOf), MOST_LINES);
  }

  #shown(place: CodePlace): CodePlace {
    return { ...place, path: shownPath(this.servers.workspace, place.path) };
  }
}

/** Of `Cart.total`, `cart::total` or `total()`. */
function lastWordOf(name: string): string {
  return name.replace(/\(\)$/, '').split(/\.|::/).at(-1) || name;
}
