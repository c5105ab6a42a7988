// "Copy diagnostics". Settings are listed by choice, since hooks, headers and addresses hold secrets
// that Coppice does not know as keys.
import { release, totalmem } from 'node:os';
import { version } from '../../../package.json';
import { messageOf, type Words } from '../../core/text/phrase';
import { loadConfiguration, type Configuration } from '../config/configuration';
import type { Environment, Home } from '../config/home';
import { DEFAULTS } from '../config/schema';
import { Git } from '../git/git';
import { knownKeys } from '../secrets/known-keys';
import type { LogFile } from './log-file';

interface Sources {
  home: Home;
  environment: Environment;
  log: LogFile;
  sandbox: { makeEnclosure: unknown; problem: Words | undefined };
}

const LOG_LINES = 200;

export async function diagnostics({ home, environment, log, sandbox }: Sources): Promise<string> {
  const [settings, git, logged] = await Promise.all([
    loadConfiguration(home, environment).then(describe, (error: unknown) => [messageOf(error)]),
    new Git(home.root, environment).run(['--version']).catch(messageOf),
    log.lastLines(LOG_LINES),
  ]);
  const { node, electron } = process.versions;
  const gigabytes = Math.round(totalmem() / 2 ** 30);
  const lines = [
    `Coppice ${version}, Node ${node}${electron ? `, Electron ${electron}` : ''}`,
    `${process.platform} ${release()} ${process.arch}, ${gigabytes} GB`,
    git.trim(),
    `Sandbox: ${sandbox.problem?.toString() ?? (sandbox.makeEnclosure ? 'works' : 'not tried yet')}`,
    ...settings,
    '',
    'Log:',
    ...logged,
  ];
  const text = knownKeys.mask(lines.join('\n'));
  // The name of the user's home is often their own.
  return home.userFolder.length > 1 ? text.replaceAll(home.userFolder, '~') : text;
}

function describe({ settings, warnings }: Configuration): Words[] {
  const providers = Object.entries(settings.providers ?? {}).map(([name, { api, baseUrl }]) =>
    [name, api, baseUrl && new URL(baseUrl).origin].filter(Boolean).join(' '),
  );
  const listed = (names: string[] = []) => names.join(', ') || 'none';
  return [
    `Model: ${settings.model ?? 'the first usable'}`,
    `Mode: ${settings.permissions?.mode ?? DEFAULTS.mode}`,
    `Providers: ${listed(providers)}`,
    `MCP servers: ${listed(Object.keys(settings.mcpServers ?? {}))}`,
    `Hooks: ${settings.hooks?.length ?? 0}`,
    `Disabled plugins: ${listed(settings.plugins?.disabled)}`,
    ...warnings,
  ];
}
