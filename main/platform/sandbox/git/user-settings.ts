// The few of git's settings that the sandbox needs, asked for again only when a file of them changes.
import { join, resolve } from 'node:path';
import type { Layout } from '../../git/layout';
import type { PolicySource } from '../policy';
import { Sightings } from './sightings';

export interface UserSettings {
  /** As they are given: absolute, or from the top of the checkout. */
  hookFolders: string[];
  /** The user's own list of ignored files, never one that a repository names. */
  excludesFile: string;
  attributesFile: string;
  signsCommits: boolean;
}

const RECORD = /([^\0]*)\0file:([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0|(?:[^\0]*\0){3}/g;

export class UserSettingsCache {
  readonly #sightings = new Sightings();
  /** Besides the usual files. */
  #included: string[] = [];

  get({ git, home, environment }: PolicySource, layout: Layout | undefined): Promise<UserSettings> {
    const folder = join(environment.XDG_CONFIG_HOME || join(home.userFolder, '.config'), 'git');
    const usual = [
      environment.GIT_CONFIG_GLOBAL ?? join(home.userFolder, '.gitconfig'),
      join(folder, 'config'),
      ...(layout
        ? [join(layout.commonFolder, 'config'), join(layout.gitFolder, 'config.worktree')]
        : []),
    ];
    this.#sightings.begin();
    return this.#sightings.of('settings', [...usual, ...this.#included], async () => {
      const listing = await git.ask(['config', '--list', '-z', '--show-scope', '--show-origin']);
      const top = layout?.root ?? git.cwd;
      const settings = [...(listing ?? '').matchAll(RECORD)].flatMap(
        ([, scope, file, key, value = '']) =>
          file ? { scope, file: resolve(top, file), key, value: home.expand(value) } : [],
      );
      const files = settings.flatMap(({ file, key = '', value }) =>
        /^include(if\..*)?\.path$/.test(key) ? [file, resolve(file, '..', value)] : file,
      );
      this.#included = [...new Set(files)].filter((file) => !usual.includes(file));
      const named = (name: string) => settings.filter(({ key }) => key === name);
      const own = (name: string) => named(name).findLast(({ scope }) => scope === 'global')?.value;
      return {
        hookFolders: named('core.hookspath').map(({ value }) => value),
        excludesFile: own('core.excludesfile') ?? join(folder, 'ignore'),
        attributesFile: own('core.attributesfile') ?? join(folder, 'attributes'),
        signsCommits: /^(true|yes|on|1|)$/i.test(named('commit.gpgsign').at(-1)?.value ?? 'false'),
      };
    });
  }
}
