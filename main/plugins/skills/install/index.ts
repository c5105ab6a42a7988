// `install_skill` and `/skill install`.
import { join } from 'node:path';
import type { PluginApi, SessionHandle } from '../../../core/plugin';
import { lines, msg, PhrasedError, type Words } from '../../../core/text/phrase';
import { textResult } from '../../../core/text/results';
import type { Catalogue } from '../catalogue';
import { download, type Download } from './download';
import { Repository } from './github';
import { parseLink, PUBLIC_GITHUB } from './link';
import { exists, keptFolder, place } from './placing';

const DOWNLOAD_SECONDS = 120;

export type Install = (url: string, session: SessionHandle, signal?: AbortSignal) => Promise<Words>;

export function registerInstall(api: PluginApi, catalogue: Catalogue): Install {
  /** Asks in every mode, since a skill instructs agents in all of the user's projects. */
  const install: Install = async (url, session, signal) => {
    const skill = await downloadInTime(url, api, signal);
    const folder = join(api.host.folders.home, 'skills');
    const title = msg`Install the skill ${skill.name}?`;
    if (!(await session.ui.confirm({ title, text: await planFor(skill, folder, api), signal })))
      throw new PhrasedError(msg`Nothing was installed: it was not approved.`);
    await place(skill, folder, api.host);
    await catalogue.reread(skill.name);
    return msg`Installed the skill ${skill.name} in ${join(folder, skill.name)}.`;
  };

  api.registerSettings({
    githubUrl: {
      type: 'string',
      pattern: '^https?://[^\\s/]+/?$',
      default: PUBLIC_GITHUB,
      description: String(msg`The address of GitHub, or of your GitHub Enterprise server`),
    },
  });
  api.registerTool<{ url: string }>({
    name: 'install_skill',
    interactive: true,
    seldomUsed: true,
    description: 'Install a skill from a GitHub or skills.sh link.',
    parameters: {
      type: 'object',
      properties: {
        url: { type: 'string', description: "The link to the skill's folder or page" },
      },
      required: ['url'],
    },
    summary: ({ url }) => url,
    // The mode's own question is about the download, so nothing is fetched for it.
    preview: ({ url }) => ({
      type: 'text',
      text: String(
        msg`Fetches a skill of ${parseLink(url, serverOf(api)).repository} from ${serverOf(api).host}. You see it before it is installed.`,
      ),
    }),
    execute: async ({ url }, { session, signal }) =>
      textResult(String(await install(url, session, signal))),
  });
  return install;
}

function serverOf(api: PluginApi): URL {
  return new URL(String(api.settings().githubUrl));
}

async function downloadInTime(url: string, api: PluginApi, stop?: AbortSignal): Promise<Download> {
  const server = serverOf(api);
  const link = parseLink(url, server);
  const limit = AbortSignal.timeout(DOWNLOAD_SECONDS * 1000);
  const signal = AbortSignal.any(stop ? [limit, stop] : [limit]);
  const repository = new Repository(api.host, server, link.repository, signal);
  return download(link, repository).catch((error: unknown) => {
    if (!limit.aborted) throw error;
    throw new PhrasedError(msg`The download took over ${DOWNLOAD_SECONDS} s.`);
  });
}

async function planFor({ name, source, files, text }: Download, folder: string, api: PluginApi) {
  const target = join(folder, name);
  const isCommand = api.experimental.listCommands().some((each) => each.name === name);
  const kept = keptFolder(folder, name);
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
