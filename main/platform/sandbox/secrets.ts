import { realOrSame } from '../files/entries';
import { isInside } from '../files/real-path';
import { isCredentialFor } from '../secrets/credentials';
import { formatOf } from '../secrets/formats';
import { secretPlaces } from '../secrets/places';
import { CredentialFinder } from './credentials';
import { settingPaths, type PolicySource } from './policy';

/** Looks up what one workspace's commands must not read, less what the settings let them. */
export class SecretsLookup {
  readonly #finder = new CredentialFinder();

  /** Among the `unkept`, checkpoints have found the credentials that lie deeper in the project. */
  async now(source: PolicySource, unkept: string[]) {
    const { home, environment, projectId, cwd, root, projectFolder, git } = source;
    const { allowRead, allowVariables: allowed = [] } = source.configuration.settings.sandbox ?? {};
    const folders = [...new Set([cwd, root, projectFolder])];
    const [{ hidden, readable, mixed }, allowedPaths, userFolder] = await Promise.all([
      secretPlaces({ home, environment, projectId, folders }),
      settingPaths(source, allowRead),
      realOrSame(home.userFolder),
    ]);
    const isWithheld = (path: string) => !allowedPaths.some((each) => isInside(each, path));
    const deeper = unkept.filter((path) => !mixed.some((each) => each.path === path));
    const deeperMixed = deeper.flatMap((path) => {
      // Most of these are a dev server's or a test's own, and useless with the key left out.
      const format = /\.(?:pem|key)$/i.test(path) ? undefined : formatOf(path);
      return format ? { path, format } : [];
    });
    const deeperHidden = deeper.filter((path) => isCredentialFor(root, userFolder, path));
    const files = [...mixed, ...deeperMixed].filter(({ path }) => isWithheld(path));
    const holdsHome = isInside(root, userFolder);
    return {
      hidden: [...hidden, ...deeperHidden].filter(isWithheld),
      readable: [...readable, ...allowedPaths],
      credentials: await this.#finder.find({ files, environment, allowed, root, holdsHome, git }),
    };
  }
}
