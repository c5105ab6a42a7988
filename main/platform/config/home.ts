import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { CoppiceError, msg, wordsOf } from '../../core/text/phrase';

export type Environment = Record<string, string | undefined>;

/** Where things are in the home folder. */
export class Home {
  readonly root: string;
  /** The user's own home, which `~` stands for. */
  readonly userFolder: string;
  readonly settingsFile: string;
  readonly keysFile: string;
  readonly keychainFile: string;
  /** What can be deleted at any time. */
  readonly cacheFolder: string;
  readonly usageFolder: string;
  readonly sharingFolder: string;
  readonly logsFolder: string;
  readonly debugFolder: string;
  /** The hosts that this machine connects to, and the token with which others attach to it. */
  readonly remoteFolder: string;
  readonly projectsFolder: string;
  /** The homes of Claude Code and of Codex, which Coppice only reads. */
  readonly claudeFolder: string;
  readonly codexFolder: string;

  constructor(environment: Environment) {
    const named = process.platform === 'win32' ? environment.USERPROFILE : environment.HOME;
    this.userFolder = named || homedir();
    this.root = resolve(environment.COPPICE_HOME?.trim() || join(this.userFolder, '.coppice'));
    this.settingsFile = join(this.root, 'config.json');
    this.keysFile = join(this.root, '.env');
    this.keychainFile = join(this.root, 'keychain.json');
    this.cacheFolder = join(this.root, 'cache');
    this.usageFolder = join(this.root, 'usage');
    this.sharingFolder = join(this.root, 'sharing');
    this.logsFolder = join(this.root, 'logs');
    this.debugFolder = join(this.root, 'debug');
    this.remoteFolder = join(this.root, 'remote');
    this.projectsFolder = join(this.root, 'projects');
    const other = (named: string | undefined, usual: string) =>
      resolve(this.userFolder, this.expand(named?.trim() || usual));
    this.claudeFolder = other(environment.CLAUDE_CONFIG_DIR, '.claude');
    this.codexFolder = other(environment.CODEX_HOME, '.codex');
  }

  /** Spells out the `~` at the start of a path from the settings. */
  expand(path: string): string {
    return path.replace(/^~(?=$|[\\/])/, () => this.userFolder);
  }

  projectFolder(projectId: string): string {
    return join(this.projectsFolder, projectId);
  }

  projectSettingsFile(projectId: string): string {
    return join(this.projectFolder(projectId), 'config.json');
  }

  trustFile(projectId: string): string {
    return join(this.projectFolder(projectId), 'trust.json');
  }

  sessionsFolder(projectId: string): string {
    return join(this.projectFolder(projectId), 'sessions');
  }

  async create(): Promise<void> {
    try {
      await mkdir(this.projectsFolder, { recursive: true, mode: 0o700 });
      // A sandbox can hide only what is there when it starts.
      await mkdir(this.remoteFolder, { recursive: true, mode: 0o700 });
    } catch (error) {
      const remedy = msg`Set COPPICE_HOME to a folder that you can write to.`;
      throw CoppiceError.storage`Cannot use ${this.root}: ${wordsOf(error)}. ${remedy}`;
    }
  }
}

/** `NAME-HASH`: readable, and different for two projects of one name. */
export function projectIdOf(root: string): string {
  const name = basename(root)
    .replace(/[^\w.-]+/g, '-')
    .replace(/^[.-]+|-+$/g, '')
    .slice(0, 40);
  return `${name || 'project'}-${createHash('sha256').update(root).digest('hex').slice(0, 12)}`;
}
