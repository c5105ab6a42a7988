// `install_skill` and `/skill install`.
import { join } from 'node:path';
import type { PluginApi, SessionHandle, Tool } from '../../../core/plugin';
import { lines, msg, PhrasedError, type Words } from '../../../core/text/phrase';
import { textResult } from '../../../core/text/results';
import type { Catalogue } from '../catalogue';
import { download, type Download } from './download';
import { Repository } from './github';
import { parseLink, PUBLIC_GITHUB } from './link';
import { exists, keptFolder, place } from './placing';

const TOOL = 'install_skill';
const DOWNLOAD_SECONDS = 120;

export class Installer {
  constructor(
    private readonly api: PluginApi,
    private readonly catalogue: Catalogue,
  ) {
    api.registerSettings({
      githubUrl: {
        type: 'string',
        pattern: '^https?://[^\\s/]+/?$',
        default: PUBLIC_GITHUB,
        description: String(msg`The address of GitHub, or of your GitHub Enterprise server`),
      },
    });
    api.registerTool(this.#tool());
  }

  /** Asks in every mode, since a skill instructs agents in all of the user's projects. */
  async askAndInstall(url: string, session: SessionHandle, signal?: AbortSignal): Promise<Words> {
    const skill = await this.#download(url, signal);
    const title = msg`Install the skill ${skill.name}?`;
    if (!(await session.ui.confirm({ title, text: await this.#plan(skill), signal })))
      throw new PhrasedError(msg`Nothing was installed: it was not approved.`);
    await place(skill, this.#folder, this.api.host);
    await this.catalogue.reread(skill.name);
    return msg`Installed the skill ${skill.name} in ${join(this.#folder, skill.name)}.`;
  }

  get #server(): URL {
    return new URL(String(this.api.settings().githubUrl));
  }

  get #folder(): string {
    return join(this.api.host.folders.home, 'skills');
  }

  #tool(): Tool<{ url: string }> {
    return {
      name: TOOL,
      interactive: true,
      description: 'Install a skill from a GitHub or skills.sh link.',
      parameters: { type: 'object', properties: { url: { type: 'string' } }, required: ['url'] },
      summary: ({ url }) => url,
      // The mode's own question is about the download, so nothing is fetched for it.
      preview: ({ url }) => ({
        type: 'text',
        text: String(
          msg`Fetches a skill of ${parseLink(url, this.#server).repository} from ${this.#server.host}. You see it before it is installed.`,
        ),
      }),
      execute: async ({ url }, { session, signal }) =>
        textResult(String(await this.askAndInstall(url, session, signal))),
    };
  }

  async #download(url: string, stop?: AbortSignal): Promise<Download> {
    const server = this.#server;
    const link = parseLink(url, server);
    const limit = AbortSignal.timeout(DOWNLOAD_SECONDS * 1000);
    const signal = AbortSignal.any(stop ? [limit, stop] : [limit]);
    const repository = new Repository(this.api.host, server, link.repository, signal);
    return download(link, repository).catch((error: unknown) => {
      if (!limit.aborted) throw error;
      throw new PhrasedError(msg`The download took over ${DOWNLOAD_SECONDS} s.`);
    });
  }

  async #plan({ name, source, files, text }: Download): Promise<Words> {
    const target = join(this.#folder, name);
    const isCommand = this.api.experimental.listCommands().some((each) => each.name === name);
    const kept = keptFolder(this.#folder, name);
    return lines([
      `${name}, from ${source}`,
      msg`Into ${target}`,
      (await exists(target)) && msg`It replaces the skill that is there, which moves to ${kept}`,
      isCommand && msg`It takes over the command /${name}.`,
      '',
      ...files.map(({ path, bytes, isProgram }) => {
        const size = bytes.length.toLocaleString('en');
        return isProgram
          ? msg`  ${path} (${size} bytes, executable)`
          : msg`  ${path} (${size} bytes)`;
      }),
      '',
      'SKILL.md:',
      text,
    ]);
  }
}
