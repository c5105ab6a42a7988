import { expect, test } from 'vitest';
import { isStricter } from '../../../main/core/permissions';
import { deniedReadGlobs } from '../../../main/platform/permissions/globs';
import { fileQuestion, outcome, policyOf } from './policy';

test.each([
  ['read', 'a/b/.env', { deny: ['read(**/.env)'] }, 'deny'],
  ['read', '.env.example', { deny: ['read(**/.env)'] }, 'allow'],
  ['read', 'alias', { deny: ['READ(**/.env)'] }, 'deny'],
  ['read', '../other/.env', { mode: 'auto', deny: ['read(**/.env)'] }, 'deny'],
  ['read', 'a.txt', { deny: ['read(**/coppice-rules-*/**)'] }, 'allow'],
  ['read', 'a/key.pem', { deny: ['read(*.pem)'] }, 'deny'],
  ['read', 'a/.env', { deny: ['read(./.env)'] }, 'allow'],
  ['read', 'out/key', { mode: 'auto', deny: ['read(~/other)'] }, 'deny'],
  ['grep', 'secrets', { ask: ['read(secrets/**)'] }, 'ask'],
  ['glob', '../other', { allow: ['read(../other/)'] }, 'allow'],
  ['read', 'loop', { mode: 'auto', allow: ['read'] }, 'ask'],
  ['edit', '.env', { deny: ['read(.env)'] }, 'deny'],
  ['edit', 'locked/a', { deny: ['write(locked/**)'] }, 'deny'],
  ['write', 'app/(shop)/a.ts', { deny: ['edit(app/(shop)/*.{ts,js})'] }, 'deny'],
  ['write', 'a.lock', { softDeny: ['write(*.lock)'], ask: ['write'] }, 'softDeny'],
  ['write', 'a', { ask: ['write'], allow: ['write(a)'] }, 'ask'],
  ['write', 'a', { mode: 'plan', ask: ['write'], softDeny: ['write'], allow: ['*'] }, 'deny'],
  ['write', 'src/.a', { mode: 'review', allow: ['write(src/**)'] }, 'allow'],
  ['write', 'src/a.md', { mode: 'review', allow: ['write(*.md)'] }, 'ask'],
  ['write', 'out/a', { allow: ['write(**)', 'write(out/**)'] }, 'ask'],
  ['write', 'dangling', { mode: 'auto' }, 'ask'],
  ['write', 'out/a', { allow: ['write(~/other/**)'] }, 'allow'],
  ['write', '.git/config', { allow: ['write', 'write(**)'] }, 'ask'],
  ['write', '../.coppice/config.json', { allow: ['write'] }, 'ask'],
  ['write', '.mcp.json', { allow: ['write', 'write(*.json)'] }, 'ask'],
  ['edit', 'app/.MCP.json', {}, 'ask'],
  ['write', '.mcp.json', { allow: ['write(.mcp.json)'] }, 'allow'],
  ['write', 'docs/mcp.json', {}, 'allow'],
  ['write', '.git/info/exclude', { allow: ['write(.git/info/*)'] }, 'allow'],
])('%s %s under %j: %s', async (tool, path, settings, verdict) => {
  expect(outcome(await fileQuestion(tool, path), policyOf(settings))).toBe(verdict);
});

test.each([
  ['mcp__GitHub__*', 'allow'],
  ['mcp__github', 'allow'],
  ['mcp__github__get(issue *)', 'allow'],
  ['mcp__github__get(pull *)', 'ask'],
  ['mcp__git', 'ask'],
])('the allow rule %s, for a tool of an MCP server: %s', (rule, verdict) => {
  const question = { tool: 'mcp__github__get', kind: 'other', summary: 'issue 7', targets: [] };
  expect(outcome(question, policyOf({ allow: [rule] }))).toBe(verdict);
});

test('the sandbox gets the read rules as absolute globs', () => {
  const deny = ['read(.env)', 'Read(~/keys/)', 'read(/srv/*.pem)', 'write(a)'];
  const permissions = { deny, softDeny: ['read(./b)'], ask: ['read(c)'] };
  const globs = deniedReadGlobs({ permissions }, '/shop', '/me');
  expect(globs.map(({ base, glob }) => (glob ? `${base}/${glob}` : base))).toEqual([
    '/shop/**/.env',
    '/me/keys/**',
    '/srv/*.pem',
    '/shop/srv/*.pem',
    '/shop/b',
  ]);
});

test('a mode is stricter only if it loosens nothing', () => {
  expect([isStricter('review', 'edits'), isStricter('plan', 'auto')]).toEqual([true, true]);
  expect([isStricter('plan', 'ask'), isStricter('edits', 'agent')]).toEqual([false, false]);
});
