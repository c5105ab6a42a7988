import { msg, PhrasedError } from '../../../core/text/phrase';
import type { Environment } from '../../config/home';
import { findProgram } from '../../processes/find-program';

const PACKAGES = {
  bwrap: 'bubblewrap',
  socat: 'socat',
  nsenter: 'util-linux',
  mount: 'mount',
  bash: 'bash',
};

/** The full paths of the programs that the sandbox is made of. */
export type Programs = Record<keyof typeof PACKAGES, string>;

/** Throws which packages are missing. */
export async function findPrograms(environment: Environment): Promise<Programs> {
  const entries = Object.entries(PACKAGES);
  const paths = await Promise.all(entries.map(([name]) => findProgram(name, environment)));
  const missing = entries.filter((_, index) => !paths[index]).map(([, from]) => from);
  if (missing.length > 0)
    throw new PhrasedError(msg`Install ${missing.join(', ')} with your package manager.`);
  return Object.fromEntries(entries.map(([name], index) => [name, paths[index]])) as Programs;
}
