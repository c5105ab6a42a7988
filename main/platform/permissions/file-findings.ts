// Judges one file that a tool or a redirect would read or write.
import { posix } from 'node:path';
import { msg, type Words } from '../../core/text/phrase';
import type { ToolKind } from '../../core/tools';
import { anchor, escapeGlob, globMatcher, isAbsolute, type Folders } from './globs';
import { isProtected, type Target } from './places';
import { asking, byMode, inOrder, quoted, type Finding, type Policy } from './policy';
import { namesTool, type Rule } from './rules';

export interface Access {
  tool: string;
  kind: ToolKind;
}

export const READING: Access = { tool: 'read', kind: 'read' };
export const WRITING: Access = { tool: 'write', kind: 'edit' };

export function fileFinding(access: Access, target: Target, policy: Policy): Finding {
  const part = shown(target.real ?? target.written, policy.folders);
  const fallback = byPlace(access, target, part, policy);
  const matches = matchingRules(access, target, policy);
  const tool = access.kind === 'read' ? 'read' : access.kind === 'edit' ? 'write' : access.tool;
  const pattern = (path: string) =>
    isAbsolute(path) || /^(?![~$\s]).*\//.test(path) || /^[\w.]/.test(path) ? path : `./${path}`;
  const folder = posix.dirname(part);
  return {
    ...inOrder(matches, fallback),
    exactRule: `${tool}(${pattern(escapeGlob(part))})`,
    widerRule: `${tool}(${folder === '.' ? '**' : posix.join(pattern(escapeGlob(folder)), '**')})`,
  };
}

/** The deny, softDeny and ask rules that match. */
export function restrictionsOn(access: Access, target: Target, policy: Policy): Rule[] {
  return matchingRules(access, target, policy).filter(({ list }) => list !== 'allow');
}

export function isRestricted(access: Access, { rules }: Policy): boolean {
  return rules.some((rule) => rule.list !== 'allow' && concerns(rule, access));
}

/** Whether an allow rule names the credential that this is, and so lifts the question about it. */
export function isOpenedByRule(target: Target, policy: Policy): boolean {
  return matchingRules(READING, target, policy).some(({ list }) => list === 'allow');
}

export function holdsCredentials(part: string): Words {
  return msg`${quoted(part)} may hold credentials.`;
}

function byPlace({ kind }: Access, target: Target, part: string, { mode }: Policy): Finding {
  const verdict = byMode(mode, kind, part);
  if (verdict.decision === 'deny') return verdict;
  const ask = (reason: Words) => asking('path', reason, part);
  const { place, real } = target;
  const writes = kind !== 'read';
  if (real === undefined)
    return ask(msg`${quoted(part)} cannot be followed: it may be a loop of links.`);
  if (target.credential) return ask(holdsCredentials(part));
  const outside = place === 'outside' || (writes && place === 'readable');
  if (outside && (writes || mode !== 'auto')) {
    return ask(
      writes
        ? msg`It writes outside the workspace: ${quoted(part)}.`
        : msg`It reads outside the workspace: ${quoted(part)}.`,
    );
  }
  const guarded = writes && place === 'protected' && mode !== 'auto';
  return guarded
    ? ask(msg`It writes into .git, .coppice, .mcp.json or Claude Code's settings.`)
    : verdict;
}

function matchingRules(access: Access, target: Target, { rules, folders }: Policy): Rule[] {
  const { written, real, place, credential } = target;
  const isGuarded =
    access.kind !== 'read' &&
    (place === 'protected' || (place !== 'workspace' && isProtected(real ?? '')));
  return rules.filter((rule) => {
    if (!concerns(rule, access)) return false;
    const matches = matcherOf(rule, folders);
    if (rule.list !== 'allow') return matches(written) || (real !== undefined && matches(real));
    // A rule for all files is not meant for git's hooks or for Coppice's own settings.
    if (isGuarded && !isProtected(rule.pattern ?? '')) return false;
    // Nor for credentials.
    const base = credential && (rule.realBase ?? anchor(rule, folders).base);
    if (credential && !`${base}/`.startsWith(`${credential}/`)) return false;
    return real !== undefined && matches(real);
  });
}

function concerns(rule: Rule, { tool, kind }: Access): boolean {
  if (namesTool(rule, tool)) return true;
  if (kind === 'read') return namesTool(rule, 'read');
  const restricts = rule.list !== 'allow';
  if (rule.pattern === undefined || (kind !== 'edit' && !restricts)) return false;
  // An edit shows the text around the change, and its errors tell what the file holds.
  const reveals = tool === 'edit' && restricts && namesTool(rule, 'read');
  return reveals || namesTool(rule, 'write') || namesTool(rule, 'edit');
}

// A search asks about thousands of files.
const matchers = new WeakMap<Rule, (path: string) => boolean>();

export function matcherOf(rule: Rule, folders: Folders): (path: string) => boolean {
  if (rule.pattern === undefined) return () => true;
  const known = matchers.get(rule);
  if (known) return known;
  const restricts = rule.list !== 'allow';
  const options = { beneath: restricts, ignoreCase: restricts && process.platform !== 'linux' };
  const { base, glob } = anchor(rule, folders);
  const bases = [...new Set([base, rule.realBase ?? base])];
  const tests = bases.map((each) => globMatcher({ base: each, glob }, options));
  if (restricts && base === folders.workspace && glob.startsWith('**/')) {
    const anywhere = globMatcher({ base: '/', glob }, options);
    tests.push((path) => !`${path}/`.startsWith(`${base}/`) && anywhere(posix.join('/', path)));
  }
  const matcher = (path: string) => tests.some((test) => test(path));
  matchers.set(rule, matcher);
  return matcher;
}

function shown(path: string, { workspace }: Folders): string {
  if (path === workspace) return '.';
  return path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path;
}
