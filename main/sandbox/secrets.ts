import { isInside } from '../files/real-path';
import { secretPlaces } from '../secrets/places';
import { CredentialFinder, type Credentials } from './credentials';
import { settingPaths, type PolicySource } from './policy';

export interface Secrets {
  hidden: string[];
  readable: string[];
  credentials: Credentials;
}

/** Looks up what one workspace's commands must not read, less what the settings let them. */
export class SecretsLookup {
  readonly #finder = new CredentialFinder();

  async now(source: PolicySource): Promise<Secrets> {
    const { home, environment, projectId, cwd, root, projectFolder, git } = source;
    const { allowRead, allowVariables = [] } = source.configuration.settings.sandbox ?? {};
    const folders = [...new Set([cwd, root, projectFolder])];
    const [{ hidden, readable, mixed }, allowed] = await Promise.all([
      secretPlaces({ home, environment, projectId, folders }),
      settingPaths(source, allowRead),
    ]);
    const isWithheld = (path: string) => !allowed.some((each) => isInside(each, path));
    const files = mixed.filter(({ path }) => isWithheld(path));
    return {
      hidden: hidden.filter(isWithheld),
      readable: [...readable, ...allowed],
      credentials: await this.#finder.find({
        files,
        environment,
        allowed: allowVariables,
        root,
        git,
      }),
    };
  }
}
