// What a server is asked about a file or a place in it. Nothing in a hidden file is among the answers.
import {
  SymbolKind,
  type DocumentSymbol,
  type Hover,
  type Location,
  type LocationLink,
  type Position,
  type SymbolInformation,
} from 'vscode-languageserver-protocol/node';
import { CoppiceError } from '../../core/text/phrase';
import type { Workspace } from '../../engine/workspace/workspace';
import { isInside } from '../../platform/files/real-path';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { CodePlace } from './contract';
import { pathOf, uriOf } from './protocol';
import type { Servers } from './servers';
import { LARGEST_SOURCE_MB, onlyOpen, openFilter, shownPath } from './sources';

/** Here, a place's path is absolute. */
export interface Declaration extends CodePlace {
  name: string;
  kind: string;
  depth: number;
}

const MOST_PLACES = 2000;
const LONGEST_HOVER = 4000;
const DEEPEST_SYMBOL = 2;

export class Navigation {
  constructor(
    private readonly servers: Servers,
    private readonly signal: AbortSignal,
  ) {}

  async definition(place: CodePlace): Promise<CodePlace[]> {
    return this.#open(await this.#locations('definition', place));
  }

  async references(place: CodePlace): Promise<CodePlace[]> {
    const context = { includeDeclaration: true };
    return this.#open(await this.#locations('references', place, { context }));
  }

  async hover(place: CodePlace): Promise<string> {
    const declared = await this.#locations('definition', place);
    if ((await this.#open(declared)).length < declared.length) return '';
    const answer = await this.#askAt<Hover>('hover', place);
    const parts = [answer?.contents ?? []].flat().map((part) => {
      if (typeof part === 'string') return part;
      return 'language' in part ? `\`\`\`${part.language}\n${part.value}\n\`\`\`` : part.value;
    });
    return knownKeys.mask(parts.join('\n\n')).trim().slice(0, LONGEST_HOVER).toWellFormed();
  }

  async outline(path: string): Promise<Declaration[]> {
    const params = { textDocument: { uri: uriOf(path) } };
    type Answer = (DocumentSymbol | SymbolInformation)[];
    const flat = (symbols: Answer, depth: number): Declaration[] =>
      symbols.flatMap((symbol) => {
        if ('location' in symbol) return declared(symbol, path, symbol.location.range.start, depth);
        const own = declared(symbol, path, symbol.selectionRange.start, depth);
        return [own, ...flat(depth < DEEPEST_SYMBOL ? (symbol.children ?? []) : [], depth + 1)];
      });
    const answer = await this.#ask<Answer>(path, 'textDocument/documentSymbol', params);
    return flat(answer ?? [], 0).sort((a, b) => a.line - b.line || a.column - b.column);
  }

  /** Asks the server of `path`, which by opening that file knows which project is meant. */
  async search(query: string, path: string): Promise<Declaration[]> {
    const answer = await this.#ask<SymbolInformation[]>(path, 'workspace/symbol', { query });
    const found = (answer ?? []).slice(0, MOST_PLACES).flatMap((symbol) => {
      const { uri, range } = symbol.location;
      const file = pathOf(uri);
      const isOurs = file !== undefined && isInside(this.servers.workspace.cwd, file);
      return isOurs ? declared(symbol, file, range.start, 0) : [];
    });
    return this.#open(found);
  }

  async #locations(kind: string, place: CodePlace, more?: object): Promise<CodePlace[]> {
    const answer = await this.#askAt<Location | (Location | LocationLink)[]>(kind, place, more);
    return [answer ?? []]
      .flat()
      .slice(0, MOST_PLACES)
      .flatMap((each) => {
        const isLink = 'targetUri' in each;
        const path = pathOf(isLink ? each.targetUri : each.uri);
        return path ? placeOf(path, (isLink ? each.targetSelectionRange : each.range).start) : [];
      });
  }

  async #open<Each extends CodePlace>(places: Each[]): Promise<Each[]> {
    const paths = [...new Set(places.map(({ path }) => path))];
    const open = new Set(await onlyOpen(this.servers.workspace, paths));
    return places.filter(({ path }) => open.has(path));
  }

  #askAt<Answer>(kind: string, { path, line, column }: CodePlace, more?: object) {
    const position = { line: line - 1, character: column - 1 };
    const params = { textDocument: { uri: uriOf(path) }, position, ...more };
    return this.#ask<Answer>(path, `textDocument/${kind}`, params);
  }

  async #ask<Answer>(path: string, method: string, params: object): Promise<Answer | null> {
    const server = await serverOrRefusal(this.servers, path);
    return server.use(async (client, signal) => {
      await server.open(client, [path]);
      if (client.textOf(path) === undefined) throw unreadable(this.servers.workspace, path);
      await client.progress.untilLoaded(signal);
      return client.connection.request<Answer>(method, params, signal);
    }, this.signal);
  }
}

export async function serverOrRefusal(servers: Servers, path: string) {
  const { workspace } = servers;
  const shown = shownPath(workspace, path);
  if (!isInside(workspace.cwd, path))
    throw CoppiceError.usage`${shown} is outside the workspace, where no language server looks.`;
  if (!(await openFilter(workspace)(path)))
    throw CoppiceError.usage`${shown} may hold credentials, or a read rule names it, so no language server is shown it.`;
  const server = await servers.serverFor(path);
  if (server) return server;
  throw CoppiceError.usage`No language server is set up for ${shown}. The setting "languageServers" adds one.`;
}

export function unreadable(workspace: Workspace, path: string): Error {
  return CoppiceError.usage`${shownPath(workspace, path)} is missing, is not text, or is over ${LARGEST_SOURCE_MB} MB.`;
}

function placeOf(path: string, { line, character }: Position): CodePlace {
  return { path, line: line + 1, column: character + 1 };
}

function declared(
  { name, kind }: Pick<DocumentSymbol, 'name' | 'kind'>,
  path: string,
  start: Position,
  depth: number,
): Declaration {
  const [word = 'symbol'] = Object.entries(SymbolKind).find(([, each]) => each === kind) ?? [];
  return { ...placeOf(path, start), name, kind: word.toLowerCase(), depth };
}
