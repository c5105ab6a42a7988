// `install_skill` and `/skill install`.
import { join } from 'node:path';
import type { PluginApi, SessionHandle, Tool } from '../../../core/plugin';
import type { Catalogue } from '../catalogue';
import { strings } from '../messages';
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
        description: strings.githubUrl,
      },
    });
    api.registerTool(this.#tool());
  }

  /** Asks in every mode, since a skill instructs agents in all of the user's projects. */
  async askAndInstall(url: string, session: SessionHandle, signal?: AbortSignal): Promise<string> {
    const skill = await this.#download(url, signal);
    const question = { title: strings.confirmInstall(skill.name), text: await this.#plan(skill) };
    if (!(await session.ui.confirm({ ...question, signal }))) throw new Error(strings.notInstalled);
    await place(skill, this.#folder, this.api.host);
    await this.catalogue.reread(skill.name);
    return strings.installed(skill.name, join(this.#folder, skill.name));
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
        text: strings.willFetch(parseLink(url, this.#server).repository, this.#server.host),
      }),
      execute: async ({ url }, { session, signal }) => {
        const text = await this.askAndInstall(url, session, signal);
        return { content: [{ type: 'text', text }] };
      },
    };
  }

  async #download(url: string, stop?: AbortSignal): Promise<Download> {
    const server = this.#server;
    const link = parseLink(url, server);
    const limit = AbortSignal.timeout(DOWNLOAD_SECONDS * 1000);
    const signal = AbortSignal.any(stop ? [limit, stop] : [limit]);
    return download(link, new Repository(this.api.host, server, link.repository, signal)).catch(
      (error: unknown) => {
        throw limit.aborted ? new Error(`The download took over ${DOWNLOAD_SECONDS} s.`) : error;
      },
    );
  }

  async #plan({ name, source, files, text }: Download): Promise<string> {
    const { plan } = strings;
    const target = join(this.#folder, name);
    const isCommand = this.api.experimental.listCommands().some((each) => each.name === name);
    return [
      plan.heading(name, source),
      plan.into(target),
      ...((await exists(target)) ? [plan.replaces(keptFolder(this.#folder, name))] : []),
      ...(isCommand ? [plan.takesOver(name)] : []),
      '',
      ...files.map(({ path, bytes, isProgram }) => plan.file(path, bytes.length, isProgram)),
      '',
      'SKILL.md:',
      text,
    ].join('\n');
  }
}
