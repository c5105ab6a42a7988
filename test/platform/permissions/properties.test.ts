import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MODES } from '../../../main/core/permissions';
import { offerFor } from '../../../main/platform/permissions/decide';
import {
  commandQuestion,
  fileQuestion,
  home,
  outcome,
  policyOf,
  verdictOn,
  workspace,
} from './policy';

const seed = 20_240_611;
const rank = (verdict) => ['allow', 'ask', 'softDeny', 'deny'].indexOf(verdict);

const part = fc.constantFrom(
  ...['make lint', 'make deploy', 'make reset', 'make wipe', 'touch z', 'ls src', 'cat .env'],
  ...['sudo ls', 'git push -f', 'ssh host', 'rm -rf other', 'sh', 'npm test', 'true', 'make $T'],
  ...['cd src', 'cd ..', 'cd locked', 'cd "$X"', 'T=lint', 'T=wipe', 'C=make', '$C lint'],
  ...['PATH=.', 'export CI=1', 'PATH=. make', 'env make wipe', "sh -c 'make deploy'"],
  ...['make > a', 'make > ../a', 'make > locked/a', 'make > $T', 'make 2>&1', 'make "a;b"'],
);
const JOINS = [
  ...['; ', ' && ', ' || ', ' | ', ' & ', '\n'].map((between) => (a, b) => `${a}${between}${b}`),
  (a, b) => `( ${a} ); ${b}`,
  (a, b) => `{ ${a}; } && ( ${b} )`,
  (a, b) => `${a}; make "$( ${b} )"`,
  (a, b) => `make <( ${a} ); ${b}`,
  (a, b) => `if ${a}; then ${b}; fi`,
];
const join2 = fc.constantFrom(...JOINS);
const line = fc
  .tuple(part, fc.array(fc.tuple(join2, part), { maxLength: 3 }))
  .map(([first, more]) => more.reduce((all, [joined, next]) => joined(all, next), first));
const settings = fc.record({
  mode: fc.constantFrom(...MODES),
  allow: fc.subarray(['bash(make *)', 'bash(touch *)', 'bash(cd *)', 'bash', 'write']),
  ask: fc.subarray(['bash(make deploy*)', 'write(a)']),
  softDeny: fc.subarray(['bash(make reset*)']),
  deny: fc.subarray(['bash(make wipe*)', 'write(locked/**)', 'read(.env)', 'bash(ls * | sh)']),
  presets: fc.subarray(['read-only-shell', 'tests']),
  sandbox: fc.record({ active: fc.boolean(), strict: fc.boolean() }),
  unsandboxed: fc.boolean(),
});

test('adding a part to a command never loosens its verdict', async () => {
  const property = fc.asyncProperty(line, line, join2, settings, async (a, b, joined, given) => {
    const whole = rank(await verdictOn(joined(a, b), given));
    expect(whole).toBeGreaterThanOrEqual(rank(await verdictOn(a, given)));
    expect(whole).toBeGreaterThanOrEqual(rank(await verdictOn(b, given)));
  });
  await fc.assert(property, { seed, numRuns: 500 });
});

test('adding text that does not parse never loosens a verdict either', async () => {
  const broken = fc.constantFrom('(', ')', '"', "'", '`', '$(', 'if', 'done', '&&', '<<', '${');
  const property = fc.asyncProperty(line, broken, settings, async (a, b, given) => {
    const before = rank(await verdictOn(a, given));
    expect(rank(await verdictOn(`${a}\n${b}`, given))).toBeGreaterThanOrEqual(before);
  });
  await fc.assert(property, { seed, numRuns: 200 });
});

// The two programs are stand-ins, and the only ones on the PATH.
test.skipIf(process.platform === 'win32')(
  'bash runs nothing that the rules did not see',
  async () => {
    const mark = join(home, 'ran');
    writeFileSync(join(home, 'other', 'good'), '#!/bin/sh\n', { mode: 0o755 });
    writeFileSync(join(home, 'other', 'bad'), `#!/bin/sh\n: > '${mark}'\n`, { mode: 0o755 });
    const token = fc.constantFrom(
      ...[
        ' ',
        ' ',
        '\n',
        '\t',
        '\r',
        ';',
        '&&',
        '|',
        '#',
        '\\',
        '\\\n',
        '"',
        "'",
        '`',
        '$',
        '(',
        ')',
      ],
      ...[
        'good ',
        'good ',
        'bad',
        ' bad ',
        '$(bad)',
        '`bad`',
        '<(bad)',
        ';bad',
        '\nbad\n',
        'x=',
        '$x',
      ],
      ...[
        '${x:-',
        '${x#',
        '{',
        '}',
        '$(',
        "$'",
        '[',
        ']',
        '<<E\n',
        "<<'E'\n",
        '<<-E\n',
        '\nE\n',
        'E',
      ],
      ...['<<<', '2>&1', '!', '=', '*'],
    );
    let allowed = 0;
    const property = fc.asyncProperty(
      fc.array(token, { minLength: 2, maxLength: 8 }),
      async (tokens) => {
        const command = `good ${tokens.join('')}`;
        if (!command.includes('bad')) return;
        if ((await verdictOn(command, { allow: ['bash(good *)'] })) !== 'allow') return;
        allowed++;
        rmSync(mark, { force: true });
        const env = { PATH: join(home, 'other') };
        spawnSync('/bin/bash', ['--norc', '-c', command], { cwd: workspace, env });
        expect(existsSync(mark), JSON.stringify(command)).toBe(false);
      },
    );
    await fc.assert(property, { seed, numRuns: 1500 });
    expect(allowed).toBeGreaterThan(20);
  },
);

test('the rule that "always" offers covers that file or command and no other', async () => {
  const unit = fc.constantFrom(...'ab *?[]{},()!+@|\\~$.é');
  const name = fc.string({ unit, minLength: 1, maxLength: 5 }).map((text) => `${text}x`);
  const asFile = (text) => fileQuestion('write', `./${text}`);
  const asCommand = (text) => commandQuestion(`touch '${text}'`, policyOf());
  const kind = fc.constantFrom(asFile, asCommand);
  const property = fc.asyncProperty(name, name, kind, async (own, other, questionOn) => {
    fc.pre(own !== other);
    const { exact } = offerFor(await questionOn(own), policyOf({ mode: 'review' }));
    const policy = policyOf({ mode: 'review', allow: exact });
    expect(outcome(await questionOn(own), policy)).toBe('allow');
    expect(outcome(await questionOn(other), policy)).toBe('ask');
  });
  await fc.assert(property, { seed, numRuns: 300 });
});
