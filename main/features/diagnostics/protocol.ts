// What Coppice tells a server of itself, and the shapes in which answers come.
import { basename, extname, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { InitializeParams } from 'vscode-languageserver-protocol';
import { z } from 'zod';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { ServerSpec } from './catalogue';
import type { Problem } from './contract';

/** A problem of a file that is named beside it. */
export type Finding = Omit<Problem, 'path'>;

const MOST_FINDINGS = 500;
const LONGEST_MESSAGE = 1000;
/** Where the protocol's name for a language is not its extension. */
const LANGUAGES: Record<string, string> = {
  typescript: 'ts mts cts',
  typescriptreact: 'tsx',
  javascript: 'js mjs cjs',
  javascriptreact: 'jsx',
  python: 'py pyi',
  rust: 'rs',
  ruby: 'rb',
  csharp: 'cs',
  cpp: 'cc cxx h hh hpp',
  kotlin: 'kt kts',
  elixir: 'ex exs',
  haskell: 'hs',
  shellscript: 'sh bash',
  markdown: 'md',
  yaml: 'yml',
};

export const uriOf = (path: string) => pathToFileURL(path).href;

export function pathOf(uri: unknown): string | undefined {
  try {
    // Servers write the letter of a drive in either case.
    return resolve(fileURLToPath(uri as string)).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  } catch {
    return undefined;
  }
}

export function languageOf({ languageId }: ServerSpec, path: string): string {
  const extension = extname(path).slice(1) || basename(path).toLowerCase();
  const known = Object.entries(LANGUAGES).find(([, all]) => all.split(' ').includes(extension));
  return languageId ?? known?.[0] ?? extension;
}

export function greeting({ initializationOptions }: ServerSpec, root: string): InitializeParams {
  return {
    // From the sandbox it could not see this process, and would take it for gone.
    processId: null,
    clientInfo: { name: 'Coppice' },
    rootUri: uriOf(root),
    workspaceFolders: [{ uri: uriOf(root), name: basename(root) }],
    initializationOptions,
    capabilities: {
      workspace: {
        configuration: true,
        didChangeWatchedFiles: { dynamicRegistration: true },
        diagnostics: { refreshSupport: true },
        symbol: {},
      },
      textDocument: {
        synchronization: { didSave: true },
        publishDiagnostics: { versionSupport: true },
        diagnostic: { dynamicRegistration: true },
        definition: {},
        references: {},
        hover: { contentFormat: ['markdown', 'plaintext'] },
        documentSymbol: { hierarchicalDocumentSymbolSupport: true },
      },
      window: { workDoneProgress: true },
      experimental: { serverStatusNotification: true },
    },
  };
}

const position = z.object({ line: z.int().min(0), character: z.int().min(0) });
const diagnostic = z.object({
  range: z.object({ start: position, end: position }),
  severity: z.number().nullish(),
  message: z.string(),
  code: z.union([z.string(), z.number()]).nullish(),
});

/** Hints, and what is malformed, are left out. */
export function findingsIn(diagnostics: unknown): Finding[] {
  const all = (Array.isArray(diagnostics) ? diagnostics : []).flatMap((each): Finding[] => {
    const { data } = diagnostic.safeParse(each);
    if (!data || (data.severity ?? 1) > 2) return [];
    const { start, end } = data.range;
    const finding: Finding = {
      line: start.line + 1,
      column: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
      severity: data.severity === 2 ? 'warning' : 'error',
      message: knownKeys.mask(data.message).slice(0, LONGEST_MESSAGE).toWellFormed(),
    };
    return [data.code ? { ...finding, code: String(data.code).slice(0, 100) } : finding];
  });
  const rank = ({ severity }: Finding) => Number(severity === 'warning');
  return all.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_FINDINGS);
}

export interface TsserverDiagnostic {
  start: { line: number; offset: number };
  end: { line: number; offset: number };
  text: string;
  code?: number;
  category: string;
}

export function fromTsserver({ start, end, text, code, category }: TsserverDiagnostic) {
  const at = ({ line, offset }: typeof start) => ({ line: line - 1, character: offset - 1 });
  const severity = ['error', 'warning'].indexOf(category) + 1 || 4;
  return { range: { start: at(start), end: at(end) }, severity, code, message: text };
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}
