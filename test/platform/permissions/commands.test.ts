import { describe, expect, test } from 'vitest';
import { decide, offerFor } from '../../../main/platform/permissions/decide';
import { inEnglish } from '../../../main/platform/phrases';
import { commandQuestion, policyOf, rows, verdictOn } from './policy';

const RULES = {
  allow: ['bash(make *)', 'Bash(tail *)', 'bash(git commit *)', 'bash(rm \\*.o)'],
  ask: ['bash(make deploy*)'],
  softDeny: ['bash(make reset*)'],
  deny: ['bash(make wipe*)', 'bash(git clean*)', 'write(locked/**)', 'read(**/.env)'],
};

describe('with rules', () => {
  test.each(
    rows({
      allow: [
        'make',
        'make lint 2>&1 | tail -5',
        'make lint >/dev/null 2>&1 </dev/null',
        'make lint &>/dev/null; make a >&2',
        '(make lint) 2>/dev/null',
        '{ make a; make b; } | tail',
        'make "a; b && c" \'$(touch z)\' a\\;b',
        'make \\\n  lint # and touch z',
        'NO_COLOR=1 CI=true make lint',
        'export CI=1; target=lint; make $target',
        'env NO_COLOR=1 timeout 60 make lint',
        'time make "$(make name)" `make a` `make b`',
        'cd src && make',
        'make > build.log',
        'make -j$((2 + 2)) "${TARGET:-all}"',
        'for t in a b; do make $t; done',
        'if make a; then make b; else make c; fi',
        'git commit -m "$(cat <<\'EOF\'\nFix (it\'s) `sudo x`; $(touch z)\n\n"More"\nEOF\n)"',
        "git commit -F - <<'EOF'\nmake wipe && $(touch z)\nEOF",
        'git commit -F - <<EOF\nBy $USER, for \\$(5) (or so)\nEOF',
        'git commit -m "日本語 🎉" -m "price: 5$" -m "a\nb"',
        'tail <<< "text"',
        "make <<'PY' 2>&1 | tail -5\nprint(1)\nPY",
        "make <<'EOF'\nEOFError\n  EOF_MARK = 1\nEOF\nmake",
        'make <<EOF\na\nEOF\nmake <<EOF2\nb\nEOF2',
        'rm *.o',
        '# nothing',
      ],
      ask: [
        'makeover',
        './make lint',
        'rm a.o',
        "rm '*.o'",
        'make lint && make deploy',
        'make lint; touch z',
        'make lint & touch z',
        'make lint\n\\touch z',
        'make lint \r# ; touch z',
        'make "$(touch z)"',
        'make <(touch z)',
        'make ${x:-`touch z`}',
        'make "${x:-\'$(touch z)\'}"',
        'make `make \\`touch z\\``',
        'X=$(touch z) make',
        'tail <<EOF\n  $(touch z)\nEOF',
        'tail <<EOF\n`touch z`\nEOF',
        "tail <<EOF\n EOF\nmake '\nEOF\ntouch z\n'",
        "x='a[$(touch z)]'; make $((x))",
        "x='$(touch z)'; make ${x@P}",
        'make() { touch z; }; make',
        'PATH=. make',
        'LD_PRELOAD=x.so make',
        'env PATH=. make',
        'export PATH=.:$PATH; make',
        'PATH=.; make',
        'PATH=. >/dev/null; make',
        'make {PATH}>/dev/null; make',
        'for PATH in .; do make; done',
        'make > ../notes.txt',
        'make >> ~/.bashrc',
        'make >& ../notes.txt',
        'make > out/a',
        'make > out/../a',
        'make > dangling',
        'make > loop',
        'make > .git/hooks/pre-commit',
        'make > "$FILE"',
        'tail < ../secret',
        'cd .. && make',
        'xargs make',
        '/usr/bin/time -o ../x make',
        'make "unclosed',
        'make lint &&',
      ],
      softDeny: ['make reset', 'make deploy; make reset'],
      deny: [
        'make lint && make wipe',
        'make reset; make wipe',
        'make   "wi"pe',
        "ma\\\nke $'\\x77ipe'",
        'make >/dev/null wipe',
        'make a && make 2>&1 wipe',
        'make {wipe,all}',
        'A=1 make wipe',
        'T=wipe; make $T',
        'C="make wipe"; $C',
        'A=make; B=$A; "$B" wipe',
        'for t in lint wipe; do make $t; done',
        '/usr/bin/make wipe',
        'env -i -u X A=1 make wipe',
        "env -S 'make wipe'",
        'time -p nice -n 5 nohup make wipe',
        'ls | xargs -n 1 -I{} make wipe {}',
        'find . -exec make wipe {} \\;',
        "sh -c 'make wipe'",
        'bash -euo pipefail -lc "sh -c \'make wipe\'"',
        "bash <<'EOF'\nmake wipe\nEOF",
        "eval 'make wipe'",
        "trap 'make wipe' EXIT",
        'tail <<EOF && make wipe\nx\nEOF',
        'git -C . -c a=b clean -fd',
        'make wipe; (',
        'if make wipe',
        'make > locked/a',
        'cd locked; make > a',
        'f=locked/a; make > $f',
        'tail < .env',
        'tail -n 3 alias',
      ],
    }),
  )('%j: %s', async (command, verdict) => {
    expect(await verdictOn(command, RULES)).toBe(verdict);
  });

  test.each([
    ['make > a.txt', { ...RULES, mode: 'review' }, 'ask'],
    ['make > ../a.txt', { allow: ['bash(make)', 'write(../a.txt)'] }, 'allow'],
    ['PYTHONPATH=. pytest -q', { allow: ['bash(PYTHONPATH=. pytest *)'] }, 'allow'],
    ['PYTHONPATH=. PATH=. pytest', { allow: ['bash(PYTHONPATH=. pytest *)'] }, 'ask'],
    ['xargs wc -l', { allow: ['bash(xargs wc *)'] }, 'allow'],
    ['xargs rm', { allow: ['bash(xargs *)'] }, 'ask'],
    ['ls; curl x|python3', { mode: 'auto', deny: ['bash(curl * | python*)'] }, 'deny'],
    ['> a.txt', { mode: 'auto', deny: ['bash'] }, 'deny'],
    ['make "', { allow: ['bash'] }, 'ask'],
    ['make > "$LOG"', { mode: 'auto' }, 'allow'],
    ['make > $d/$f.txt', { mode: 'auto' }, 'allow'],
    ['make > /tmp/make.log', { mode: 'auto' }, 'allow'],
    ['make > ../a.txt', { mode: 'auto' }, 'ask'],
    ['$(which make) all', { mode: 'auto' }, 'ask'],
    ['$VENV/bin/python x.py', { mode: 'auto' }, 'allow'],
  ])('%j under %j: %s', async (command, settings, verdict) => {
    expect(await verdictOn(command, settings)).toBe(verdict);
  });
});

describe('in a sandbox', () => {
  const sandbox = { active: true };
  const strict = { active: true, strict: true };
  test.each([
    ['PATH=. touch a > ../b', { sandbox }, 'allow'],
    ['touch a', { sandbox, mode: 'review' }, 'ask'],
    ['make deploy', { sandbox, ...RULES }, 'ask'],
    ['echo > .git/config', { sandbox }, 'ask'],
    ['touch a', { sandbox, unsandboxed: true }, 'ask'],
    ['make', { sandbox, unsandboxed: true, ...RULES }, 'allow'],
    ['make > ../b', { sandbox, unsandboxed: true, ...RULES }, 'ask'],
    ['touch a', { sandbox, unsandboxed: true, mode: 'auto' }, 'allow'],
    ['make', { sandbox: strict, unsandboxed: true, mode: 'auto', ...RULES }, 'ask'],
  ])('%j under %j: %s', async (command, settings, verdict) => {
    expect(await verdictOn(command, settings)).toBe(verdict);
  });
});

test.each([
  ['length', `echo ${'a'.repeat(300_000)}`],
  ['nesting', `${'( '.repeat(5000)}a${' )'.repeat(5000)}`],
  ['parts', 'a;'.repeat(6000)],
  ['wrappers', `${'env '.repeat(50)}a`],
  ['shells', `${'eval '.repeat(50)}a`],
])('a command past the limit on %s is refused', async (_limit, command) => {
  const policy = policyOf({ mode: 'auto' });
  const verdict = decide(await commandQuestion(command, policy), policy);
  expect(inEnglish(verdict)).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('too long'),
  });
});

test.each([
  ['make a && npm install left-pad', ['bash(npm install left-pad)'], ['bash(npm install *)']],
  ['ls *.ts > ../l', ['bash(ls \\*.ts)', expect.stringMatching(/^write\(\/.*\/l\)$/)], undefined],
  ['PATH=. make a', ['bash(PATH=. make a)'], ['bash(PATH=. make a *)']],
  ['rm -r "$X"', [], ['bash(rm *)']],
  ['make deploy', [], []],
  ['touch "', [], []],
])('"always" for %j offers %j', async (command, exact, wider = expect.anything()) => {
  const policy = policyOf(RULES);
  expect(offerFor(await commandQuestion(command, policy), policy)).toEqual({ exact, wider });
});
