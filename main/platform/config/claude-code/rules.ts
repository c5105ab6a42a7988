// Claude Code's permission rules as Coppice's own. The syntax is the same, but not where paths start.
import { posix } from 'node:path';
import { escapeGlob } from '../../permissions/globs';
import { problemWith, splitRule } from '../../permissions/rules';
import { isKnownTool } from '../../permissions/spellings';

export type ClaudeList = 'deny' | 'ask' | 'allow';

const FILE_TOOL = /^(?:read|write|edit|multiedit|notebook(?:edit|read)|grep|glob|ls)$/;

/**
 * The rules that one stands for, or `undefined` if it is not understood. `base` is the folder that
 * `/path` starts from: absolute for the user's own file, else the route to it from the workspace.
 */
export function ownFormsOf(
  written: unknown,
  list: ClaudeList,
  base: string,
  platform = process.platform,
): string[] | undefined {
  if (typeof written !== 'string') return undefined;
  const text = written.trim().replace(/\(\s*\)$/, '');
  const { tool, pattern } = splitRule(text) ?? {};
  if (!tool || !isKnownTool(tool) || problemWith(text, list)) return undefined;
  // To Claude Code, `Edit` is every tool that changes a file.
  if (pattern === undefined) return tool === 'edit' ? [text, 'Write'] : [text];
  if (!FILE_TOOL.test(tool)) return [text];
  const name = text.slice(0, text.indexOf('(')).trim();
  // Claude Code spells a drive as Git Bash does.
  const path =
    platform === 'win32'
      ? pattern.replace(/^\/\/([a-z])(?=\/)/i, (_all, drive: string) => `${drive.toUpperCase()}:`)
      : pattern;
  const paths = list === 'allow' ? [granted(path, base)] : restricted(path, base);
  return [...new Set(paths)].map((each) => `${name}(${each})`);
}

const startsAtBase = (pattern: string) => /^\/(?!\/)/.test(pattern);

function beneath(base: string, pattern: string): string {
  return base ? posix.join(escapeGlob(base), pattern) : `.${pattern}`;
}

function granted(pattern: string, base: string): string {
  return startsAtBase(pattern) ? beneath(base, pattern) : pattern;
}

/** A rule that restricts errs on the wide side. */
function restricted(pattern: string, base: string): string[] {
  if (/^(?:\/\/|~|[A-Za-z]:)/.test(pattern)) return [pattern];
  // As in a .gitignore, a folder that is named alone is meant at any depth.
  const nested = /^(?!\*\*\/|\.\.?\/)[^/]+\/\*\*$/.test(pattern) ? [`**/${pattern}`] : [];
  const fromBase = base && (startsAtBase(pattern) || !posix.isAbsolute(base));
  return [pattern, ...nested, ...(fromBase ? [beneath(base, pattern)] : [])];
}
