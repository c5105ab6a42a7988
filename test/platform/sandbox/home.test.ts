// The skeleton that commands have in the place of the home folder.
import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pause } from '../../../main/core/timing';
import { jobWorld, UNTIL_GO } from '../../features/jobs/support';
import { sandboxedWorld, sandboxWorks } from '../../support/sandbox';

const sandboxed = (options) => jobWorld({ mode: 'edits', settings: { sandbox: {} }, ...options });
const TOKEN = '//a.test/:_authToken=DUMMY\n';

describe.skipIf(!sandboxWorks || process.platform !== 'linux')(
  'the home folder in the sandbox',
  { timeout: 60_000 },
  () => {
    test('a job that reads without a pause sees no credential that is made, replaced or rewritten', async () => {
      const there = ['.npmrc', '.cargo/config.toml', '.docker/config.json', 'dots/yarnrc'];
      const coming = [
        ...['.aws/credentials', '.config/gh/hosts.yml', '.netrc', '.cargo/credentials.toml'],
        ...['.m2/settings.xml', '.local/share/keyrings/a', '.cache/huggingface/token'],
        ...['.coppice/.env', 'dots/pypirc'],
      ];
      const files = Object.fromEntries(
        [...there, '.config/tool/rc'].map((name) => [`../${name}`, 'settings\n']),
      );
      const { world, agent } = await sandboxed({ files });
      for (const name of ['yarnrc', 'pypirc'])
        fs.symlinkSync(`dots/${name}`, world.path(`../.${name}`));
      const all = [...there, ...coming];
      // With the shell's own `read`, a round takes well under a millisecond.
      world.write(
        'spy.sh',
        `until [ -e go ]; do for f in ${all.join(' ')} .yarnrc .pypirc .config/tool/rc; do
           read -r line 2>/dev/null < ~/$f && case $line in
             *DUMMY*) echo "$f" >> leaks;; settings) : > "saw-\${f##*/}";; esac
         done; done`,
      );
      await agent.use('job_start', { command: 'sh spy.sh' });
      await expect.poll(() => world.has('saw-rc'), { timeout: 20_000 }).toBe(true);

      for (const isRenamed of [false, true, false]) {
        for (const name of all) {
          world.write(`../${name}${isRenamed ? '.new' : ''}`, `${TOKEN}token = "DUMMY"\n`);
          if (isRenamed) fs.renameSync(world.path(`../${name}.new`), world.path(`../${name}`));
        }
        await pause(100);
      }
      // A later command changes the skeleton that the job has too.
      await agent.use('bash', { command: 'true' });
      for (const name of ['.cargo', '.config/gh'])
        fs.rmSync(world.path(`../${name}`), { recursive: true });
      for (const name of all) world.write(`../${name}`, TOKEN);
      fs.rmSync(world.path('saw-rc'));
      await expect.poll(() => world.has('saw-rc')).toBe(true);
      world.write('go', '');

      expect((await agent.endOf(1)).cause).toBe('exited');
      expect(world.has('leaks') && [...new Set(world.read('leaks').split('\n'))]).toBe(false);
      expect(['saw-.npmrc', 'saw-.yarnrc'].map((name) => world.has(name))).toEqual([true, true]);
    });

    test.each([
      [
        'the home folder as the project',
        ['.netrc', '.npmrc', '.config/gh/hosts.yml', '.kube/config'],
      ],
      ['the main checkout of a worktree', ['.npmrc', '.yarnrc.yml', '.cargo/config.toml']],
    ])('nor does it in %s', async (where, names) => {
      const isHome = where.includes('home');
      const top = isHome ? '..' : '.';
      const files = { [`${top}/.npmrc`]: 'settings\n', [`${top}/.config/tool/rc`]: '' };
      const { world, agent: first, open } = await sandboxed({ files });
      const made = { folder: world.project, name: 'apart' };
      if (!isHome) await first.client.call('worktree/create', made);
      const { folder } = isHome
        ? { folder: world.root }
        : await first.client.call('worktree/ready', made);
      const agent = await open({ folder });
      fs.mkdirSync(`${folder}/spy`);
      fs.writeFileSync(
        `${folder}/spy/spy.sh`,
        `until [ -e spy/go ]; do for f in ${names.join(' ')}; do
           read -r line 2>/dev/null < ${world.path(top)}/$f && case $line in
             *DUMMY*) echo "$f" >> spy/leaks;; settings) : > spy/saw;; esac
         done; done`,
      );
      await agent.use('job_start', { command: 'sh spy/spy.sh' });
      const sawSettings = () => expect.poll(() => fs.existsSync(`${folder}/spy/saw`)).toBe(true);
      await sawSettings();
      for (const name of names) world.write(`${top}/${name}`, TOKEN);
      fs.rmSync(`${folder}/spy/saw`);
      await sawSettings();
      fs.writeFileSync(`${folder}/spy/go`, '');
      expect((await agent.endOf(1)).cause).toBe('exited');
      expect(fs.readdirSync(`${folder}/spy`).sort()).toEqual(['go', 'saw', 'spy.sh']);
      expect(await agent.use('bash', { command: `touch ${world.project}/new` })).toMatch(
        isHome ? /no output/i : /Read-only/,
      );
    });

    test("with the home as the project, a command's new names become real, and replace none of the user's", async () => {
      const files = { '../notes': 'old\n', '../.config/other/a': '', '../.pgpass': 'DUMMY' };
      const { world, open } = await sandboxed({ files });
      for (const name of ['gone', 'renamed', 'turned'])
        fs.symlinkSync('notes', world.path(`../${name}`));
      world.write(
        'make.sh',
        `mkdir app .config/tool; echo a > app/a; echo b > .config/tool/b; echo new >> notes
         echo mine > .pgpass; rm gone; mv renamed other; ln -sfn app turned`,
      );
      const agent = await open({ folder: world.root });
      await agent.use('job_start', {
        command: `echo; mkdir late; until [ -e ${world.path('go')} ]; do sleep 0.05; done; echo c > late/c`,
      });
      expect(await agent.use('bash', { command: `sh ${world.path('make.sh')}` })).toContain(
        `is at ${world.root}/.pgpass.sandbox`,
      );
      world.write('go', '');
      await agent.endOf(1);
      const names = ['app/a', '.config/tool/b', 'notes', '.pgpass', '.pgpass.sandbox', 'late/c'];
      expect(names.map((name) => world.read(`../${name}`))).toEqual([
        'a\n',
        'b\n',
        'old\nnew\n',
        'DUMMY',
        'mine\n',
        'c\n',
      ]);
      expect(['other', 'turned'].map((name) => fs.readlinkSync(world.path(`../${name}`)))).toEqual([
        'notes',
        'app',
      ]);
      expect(['gone', 'renamed'].filter((name) => world.has(`../${name}`))).toEqual([]);
      expect(await agent.use('bash', { command: 'rm notes' })).toMatch(
        /busy.*"unsandboxed": true/s,
      );
    });

    test("a tool's new folder works for commands, jobs and later runs, and is not the user's", async () => {
      const { world, agent, open } = await sandboxed({ files: { '../.config/other/a': '' } });
      const made = ['.tool/a', '.config/tool/a', '.local/state/tool/a', '.zshrc'];
      const reading = `(cd; cat ${made.join(' ')})`;
      await agent.use('job_start', { command: `echo; ${UNTIL_GO}; ${reading}` });
      world.write(
        'make.sh',
        `cd; for f in ${made.join(' ')}; do mkdir -p $(dirname $f); echo $f > $f; done`,
      );
      expect(await agent.use('bash', { command: 'sh make.sh' })).toMatch(
        /keeps .*\.coppice\/projects\/.*for this project's sandboxed commands only/,
      );
      world.write('go', '');
      await agent.endOf(1);
      expect(await agent.use('job_output', { id: 1, from: 0 })).toContain(made.join('\n'));
      expect(await (await open()).use('bash', { command: reading })).toBe(made.join('\n'));
      expect(made.filter((name) => world.has(`../${name}`))).toEqual([]);

      const other = await open({ folder: world.path('../.config/other') });
      expect(await other.use('bash', { command: 'cat ~/.tool/a' })).toMatch(/No such file/);

      world.write('../.tool/a', "the user's\n");
      expect(await agent.use('bash', { command: 'cat ~/.tool/a ~/.tool.sandbox/a' })).toMatch(
        /^the user's\n\.tool\/a\n.*keeps .*\.tool\.sandbox/s,
      );
    });

    test("the user's entries follow from command to command, whatever their names and number", async () => {
      const names = ['two words', 'tab\tand\nline', 'back\\040slash', '#hash', '語', '.env/bin/a'];
      const many = Array.from({ length: 300 }, (_, at) => `many-${at}`);
      const { world, shell } = await sandboxedWorld({
        prepare(world) {
          for (const name of [...names, ...many]) world.write(`../${name}`, 'x');
          fs.writeFileSync(Buffer.from(`${world.root}/caf\xe9`, 'latin1'), 'x');
          // The home is reached through a link.
          fs.symlinkSync('.', world.path('../linked'));
          world.environment.HOME = world.path('../linked');
        },
      });
      world.write('count.sh', 'cd; cat t* b* \\#* 語 .env/bin/a caf* many-* | wc -c');
      expect(await shell.run('sh count.sh')).toBe('307');
      fs.rmSync(world.path('../many-0'));
      fs.rmSync(world.path('../many-1'));
      fs.symlinkSync('many-2', world.path('../many-1'));
      world.write('../new', 'four');
      fs.renameSync(world.path('../new'), world.path('../many-2'));
      expect(await shell.run('sh count.sh; ls ~/many-0 2>/dev/null; readlink ~/many-1')).toBe(
        '312\nmany-2',
      );
      world.write('spoil.sh', 'cd; rm -rf many-2 .env; echo y >> many-3; mv many-4 moved');
      await shell.run('sh spoil.sh');
      expect(await shell.run('sh count.sh # again')).toBe('312');
    });
  },
);
