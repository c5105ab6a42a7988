// `install_skill` and `/skill install`.
import { join } from 'node:path';
import type { PluginApi, SessionHandle, Tool } from '../../../core/plugin';
import { joined, msg, PhrasedError, type Words } from '../../../core/text/phrase';
import type { Catalogue } from '../catalogue';
import { messages } from '../messages';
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
        description: String(messages.githubUrl),
      },
    });
    api.registerTool(this.#tool());
  }

  /** Asks in every mode, since a skill instructs agents in all of the user's projects. */
  async askAndInstall(url: string, session: SessionHandle, signal?: AbortSignal): Promise<Words> {
    const skill = await this.#download(url, signal);
    const question = { title: messages.confirmInstall(skill.name), text: await this.#plan(skill) };
    if (!(await session.ui.confirm({ ...question, signal })))
      throw new PhrasedError(messages.notInstalled);
    await place(skill, this.#folder, this.api.host);
    await this.catalogue.reread(skill.name);
    return messages.installed(skill.name, join(this.#folder, skill.name));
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
        text: String(messages.willFetch(parseLink(url, this.#server).repository, this.#server.host)),
      }),
      execute: async ({ url }, { session, signal }) => {
        const text = String(await this.askAndInstall(url, session, signal));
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
        throw limit.aborted
          ? new PhrasedError(msg`The download took over ${DOWNLOAD_SECONDS} s.`)
          : error;
      },
    );
  }

  async #plan({ name, source, files, text }: Download): Promise<Words> {
    const { plan } = messages;
    const target = join(this.#folder, name);
    const isCommand = this.api.experimental.listCommands().some((each) => each.name === name);
    return joined(
      [
        plan.heading(name, source),
        plan.into(target),
        ...((await exists(target)) ? [plan.replaces(keptFolder(this.#folder, name))] : []),
        ...(isCommand ? [plan.takesOver(name)] : []),
        '',
        ...files.map(({ path, bytes, isProgram }) => plan.file(path, bytes.length, isProgram)),
        '',
        'SKILL.md:',
        text,
      ],
      '\n',
    );
  }
}
