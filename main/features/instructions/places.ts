// Which files of a folder hold instructions.
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { msg, type Words } from '../../core/text/phrase';
import { Home } from '../../platform/config/home';
import { filesBeneath } from '../../platform/files/beneath';

export interface Found {
  path: string;
  /** A rule's front matter says when it holds, in the way of the agent that it is written for. */
  ruleOf?: 'claude-code' | 'cursor';
}

const RULE_LIMITS = { files: 200, folders: 100, depth: 5 };

/** A link that leads nowhere is there too, so that it is reported. */
export async function exists(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => undefined)) !== undefined;
}

/** Weakest first. */
export async function filesInHome(
  { root, claudeFolder, codexFolder }: Home,
  readsOthers: boolean,
  problems: Words[],
) {
  if (!readsOthers) return firstOf([root], ['AGENTS.md']);
  const found = await Promise.all([
    firstOf([codexFolder], ['AGENTS.override.md', 'AGENTS.md']),
    firstOf([claudeFolder], ['CLAUDE.md']),
    rulesIn([claudeFolder], 'rules', 'claude-code', problems),
    firstOf([root], ['AGENTS.md', 'CLAUDE.md']),
  ]);
  return found.flat();
}

/**
 * Weakest first. What other agents keep out of git is missing from a worktree, so it is looked for
 * in `inMain` too, which is the same folder of the main checkout.
 */
export async function filesInFolder(
  folder: string,
  inMain: string,
  readsOthers: boolean,
  problems: Words[],
) {
  if (!readsOthers) return firstOf([folder], ['AGENTS.md']);
  const both = [...new Set([folder, inMain])];
  const found = await Promise.all([
    firstOf([folder], ['AGENTS.md', 'CLAUDE.md']),
    firstOf(both, ['.claude/CLAUDE.md']),
    rulesIn(both, '.claude/rules', 'claude-code', problems),
    rulesIn(both, '.cursor/rules', 'cursor', problems),
    firstOf(both, ['CLAUDE.local.md']),
  ]);
  return found.flat();
}

async function firstOf(folders: string[], names: string[]): Promise<Found[]> {
  const paths = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const path = paths[(await Promise.all(paths.map(exists))).indexOf(true)];
  return path ? [{ path }] : [];
}

async function rulesIn(
  folders: string[],
  name: string,
  ruleOf: Found['ruleOf'],
  problems: Words[],
): Promise<Found[]> {
  const [top] = await firstOf(folders, [name]);
  if (!top) return [];
  const { files, isCut } = await filesBeneath(top.path, /^(?!\.|readme\.).+\.mdc?$/i, RULE_LIMITS);
  if (isCut)
    problems.push(msg`Of the rules in ${top.path}, only the first ${files.length} are read.`);
  return files.map((path) => ({ path, ruleOf }));
}
