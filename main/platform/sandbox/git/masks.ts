// Other checkouts and their submodules are shown as they are, apart from the tokens in their settings.
import { writeFile } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { secretsIn } from '../../secrets/formats';
import { replaceSpans } from '../../secrets/spans';
import type { StandIn as Mount } from '../policy';
import { ignoreExisting, type Content, type Folder } from './folder';
import { shortHash } from './notes';
import type { Round } from './round';
import { submodulesIn } from './submodules';

/** `shown` are folders of the real repository. Returns what is to be mounted within them. */
export async function masksIn({ common: { real }, own, scratch }: Round, shown: Mount[]) {
  const settingsIn = async ({ path }: Mount) => {
    const within = relative(real.root, path);
    if (basename(path) === 'modules') return ofSubmodules(real, within);
    const checkouts = within === 'worktrees' ? (await real.list(within)).folders : [];
    const others = checkouts
      .map((id) => join(within, id))
      .filter((each) => join(real.root, each) !== own.real.root);
    const inner = await Promise.all(others.map((each) => ofSubmodules(real, `${each}/modules`)));
    return [...others.map((each) => `${each}/config.worktree`), ...inner.flat()];
  };
  const mask = async (path: string): Promise<Mount[]> => {
    const text = await real.parsed(path, withoutSecrets);
    if (text === undefined) return [];
    const from = join(scratch, `masked-${shortHash(text)}`);
    await writeFile(from, text, { flag: 'wx' }).catch(ignoreExisting);
    return [{ path: join(real.root, path), from, writable: false }];
  };
  const paths = (await Promise.all(shown.map(settingsIn))).flat();
  return (await Promise.all(paths.map(mask))).flat();
}

async function ofSubmodules(folder: Folder, within: string): Promise<string[]> {
  const names = await submodulesIn(folder, within);
  const inner = await Promise.all(names.map((name) => ofSubmodules(folder, `${name}/modules`)));
  return [...names.map((name) => `${name}/config`), ...inner.flat()];
}

/** `undefined` if it holds none. */
function withoutSecrets(content: Content | undefined): string | undefined {
  const text = content?.bytes.toString() ?? '';
  const spans = secretsIn('git', text);
  return spans.length > 0 ? replaceSpans(text, spans, () => '') : undefined;
}
