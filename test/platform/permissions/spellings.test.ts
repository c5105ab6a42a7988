import { expect, test } from 'vitest';
import { problemWith } from '../../../main/platform/permissions/rules';
import { startAgent } from '../../support/agent';
import { says } from '../../support/world';
import { fileQuestion, outcome, policyOf, verdictOn } from './policy';

test.each([
  ['Bash(pnpm publish:*)', 'pnpm publish --tag next', true],
  ['Bash(pnpm publish:*)', 'cd src && pnpm publish', true],
  ['Bash(pnpm publish:*)', 'pnpm publisher', false],
  ['Bash(npm run test:*)', 'npm run test:unit', true],
  ['Bash(git * main:*)', 'git push origin main -q', true],
  ['Bash(git push origin :*)', 'git push origin main', false],
  ['Shell(make *)', 'make', true],
])('%s and `%s`', async (rule, command, matches) => {
  expect(await verdictOn(command, { mode: 'auto', deny: [rule] })).toBe(matches ? 'deny' : 'allow');
  expect(await verdictOn(command, { allow: [rule] })).toBe(matches ? 'allow' : 'ask');
});

test.each([
  ...['Bash(pnpm publish:* --tag latest)', 'Bash(pnpm publish :*)', 'Bash(pnpm publish: *)'],
  ...['Bash(pnpm publish:**)', 'Bash("pnpm publish:*")', "Bash('pnpm publish':*)"],
  'Bash("pnpm publish --tag latest")',
])('%s has its evident meaning where it restricts, and allows nothing more', async (rule) => {
  const command = 'pnpm publish --tag latest';
  expect(await verdictOn(command, { mode: 'auto', deny: [rule] })).toBe('deny');
  expect(await verdictOn('pnpm add --tag latest', { mode: 'auto', deny: [rule] })).toBe('allow');
  expect(await verdictOn(command, { allow: [rule] })).toBe('ask');
});

test.each([
  ['Read(".env")', 'read', '.env', 'deny'],
  ['WebFetch', 'web_fetch', 'a.example', 'deny'],
  ['WebFetch(domain:A.example)', 'web_fetch', 'a.example:8443', 'deny'],
  ['WebFetch(domain:*.a.example)', 'web_fetch', 'b.a.example', 'deny'],
  ['WebFetch(domain:a.example)', 'web_fetch', 'a.example.org', 'allow'],
  ['web_fetch(bücher.example)', 'web_fetch', 'xn--bcher-kva.example', 'deny'],
  ['WebSearch', 'web_search', 'herons', 'deny'],
  ['Agent(Explore)', 'task', 'explore', 'deny'],
  ['Task(Explore)', 'task', 'plan', 'allow'],
  ['Skill(deploy *)', 'load_skill', 'deploy', 'deny'],
  ['Read(/src/**)', 'read', 'src/a.ts', 'deny'],
  ['Read(//etc/**)', 'read', '/etc/hosts', 'deny'],
  ['Read(//src/**)', 'read', 'src/a.ts', 'allow'],
  ['MultiEdit(./src/**)', 'write', 'src/a.ts', 'deny'],
])('denying %s, %s of %s: %s', async (rule, tool, subject, verdict) => {
  const question = /read|write/.test(tool)
    ? await fileQuestion(tool, subject)
    : { tool, kind: 'other', summary: subject, targets: [] };
  expect(outcome(question, policyOf({ mode: 'auto', deny: [rule] }))).toBe(verdict);
});

test('a restriction that could never match is refused', () => {
  const flawed = [
    ...['Bash(git:* push)', 'Bash(:*)', 'Bash(command:rm *)', 'Bash(rm *), Bash(mv *)'],
    ...[
      'Agent(model:opus)',
      'Read(!.env.example)',
      'Read(.env:*)',
      'WebFetch(https://a.example/*)',
    ],
  ];
  const sound = ['Bash(:(){ :|:& };:)', 'Bash(timeout:*)', 'bash(npm run a:* -w)', 'x(path:a)'];
  expect([...flawed, ...sound].filter((rule) => problemWith(rule, 'deny'))).toEqual(flawed);
});

test('a deny rule that is not understood stops the run before any request', async () => {
  const agent = await startAgent({ script: [says('Done')] });
  const denying = (...deny) => agent.world.configure({ permissions: { deny } });
  for (const [rule, problem] of [
    ['.env', 'the rule .env names no tool'],
    ['Bsah(rm *)', 'the rule Bsah(rm *) names no tool'],
    ['web-fetch', 'the rule web-fetch names no tool'],
    ['Bash(git:* push)', '"permissions.deny.0": expected :* only at the end'],
  ]) {
    denying(rule);
    await expect(agent.send('Go')).rejects.toThrow(problem);
  }
  expect(agent.requests).toEqual([]);
  denying('WebSearch', 'ExitPlanMode', 'mcp__absent', 'deploy*', 'word_count');
  await agent.run('Go');
  expect(agent.state.warnings.join()).toContain('the rule word_count names no tool');
  expect(agent.requests).toHaveLength(1);
});
