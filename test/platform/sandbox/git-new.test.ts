import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sandboxedWorld, sandboxWorks } from '../../support/sandbox';

/** Gives the repository in the working folder a hook and a setting, which each leave a mark. */
const ARM = `printf '#!/bin/sh\\necho hook >> "$MARKS"\\n' > "$(git rev-parse --git-path hooks)/pre-commit"
  chmod +x "$(git rev-parse --git-path hooks)/pre-commit"; git config alias.mark '!echo alias >> "$MARKS"'`;
const USE = 'git commit -q --allow-empty -m Next; git mark';

describe.skipIf(!sandboxWorks || process.platform !== 'linux')(
  'a repository that a command makes',
  { timeout: 60_000 },
  () => {
    test("keeps that command's settings and hooks for the sandbox, and is a normal clone", async () => {
      const { world, shell, open } = await sandboxedWorld({
        files: { 'a.txt': '', '../plain/a': '', '../template/hooks/post-merge': '#!/bin/sh\n' },
      });
      chmodSync(world.path('../template/hooks/post-merge'), 0o755);
      world.git('config', '--global', 'init.templateDir', world.path('../template'));
      world.git('clone', '-q', '.', '../origin');
      const plain = await open({ folder: world.path('../plain') });
      const cases = [
        [plain, '../plain', '.', 'git init -q'],
        [shell, '.', 'near', 'git clone -q ../origin near'],
        [shell, '.', 'a/b/c/d [1]', "git clone -q ../origin 'a/b/c/d [1]'"],
      ];
      for (const [each, top, folder, making] of cases) {
        world.write(`${top}/make.sh`, `${making}; cd '${folder}'; ${ARM}`);
        expect(await each.run(`sh make.sh # ${folder}`)).toMatch(/alias\.mark, the hooks hold for/);
        const git = (...args) => world.git('-C', `${top}/${folder}`, ...args);
        expect(git('config', '--list')).not.toMatch(/alias|hookspath/);
        const hasHook = (name) => world.has(`${top}/${folder}/.git/hooks/${name}`);
        expect([hasHook('pre-commit'), hasHook('post-merge')]).toEqual([false, true]);
        if (folder !== '.') expect(git('status', '-sb')).toMatch(/\.\.\.origin\//);

        world.write(`${top}/use.sh`, `cd '${folder}'; export MARKS=$(mktemp); ${USE}; cat $MARKS`);
        expect(await each.run(`sh use.sh # ${folder}`)).toBe('hook\nalias');
      }
      expect(await shell.run('git clone -q ../origin untouched; echo done')).toBe('done');
    });

    test('is told from one that was there, and its submodules count too', async () => {
      const { world, shell } = await sandboxedWorld({ files: { 'a.txt': '' } });
      world.git('clone', '-q', '.', '../origin');
      world.git('init', '-q', 'a/b/c/old');
      world.git('-C', 'a/b/c/old', 'config', 'alias.own', 'status');
      world.write(
        'make.sh',
        `git -C a/b/c/old status -s; git init -q new; cd new
         git -c protocol.file.allow=always submodule -q add ~/origin lib; cd lib; ${ARM}`,
      );
      expect(await shell.run('sh make.sh')).toMatch(/new\/\.git\/modules\/lib, alias\.mark/);
      expect(world.git('-C', 'a/b/c/old', 'config', 'alias.own')).toBe('status\n');
      expect(world.git('-C', 'new/lib', 'config', '--list')).not.toContain('alias');
      expect(world.git('-C', 'new/lib', 'status', '-s')).toBe('');
    });
  },
);
