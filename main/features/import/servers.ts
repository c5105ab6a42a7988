// Other agents' MCP servers, as entries of the user's own settings. None that is there is changed.
import { areAlike, isNestedTooDeep, type JsonObject } from '../../core/json';
import { msg, PhrasedError, sentences, wordsOf } from '../../core/text/phrase';
import { serverLine } from '../../core/text/server-line';
import { saveKey } from '../../platform/config/keys';
import { readSettingsFile, saveSetting } from '../../platform/config/settings-file';
import { digestOf } from '../../platform/trust/record';
import { textIn, type Candidate, type Search } from './candidate';
import { readServers, type FoundServer } from './server-entries';
import { withoutSecrets } from './server-secrets';

const MOST_SERVERS = 500;

export async function findServers(search: Search): Promise<Candidate[]> {
  const found = await readServers(search);
  if (found.length > MOST_SERVERS)
    search.problems.push(msg`Only the first ${MOST_SERVERS} servers are looked at.`);
  /** By settings file: the servers that it has, or will have. */
  const held = new Map<string, Map<string, JsonObject>>();
  const candidates: Candidate[] = [];
  for (const server of found.slice(0, MOST_SERVERS)) {
    const { from, name, folder } = server;
    const item = {
      id: digestOf([from, name, folder]),
      kind: 'server',
      from,
      name,
      folder,
      detail: '',
    } as const;
    const more = await judged(server, held, search).catch((error: unknown) => ({
      state: 'left_out' as const,
      note: wordsOf(error),
    }));
    candidates.push({ ...item, ...more });
  }
  return candidates;
}

async function judged(
  { from, name, folder, entry: given, note }: FoundServer,
  held: Map<string, Map<string, JsonObject>>,
  { engine: { home, environment, projects }, secrets: allSecrets }: Search,
): Promise<Partial<Candidate> & Pick<Candidate, 'state'>> {
  const isProgram = typeof given.command === 'string';
  const isKnownType =
    given.type === undefined || /^(http|streamable-?http|sse)$/i.test(textIn(given.type));
  if (isProgram === (typeof given.url === 'string') || !isKnownType || isNestedTooDeep(given))
    throw new PhrasedError(msg`It is neither a command nor an HTTP address.`);
  const project = folder === undefined ? undefined : await projects.identify(folder);
  const file = project ? home.projectSettingsFile(project.id) : home.settingsFile;
  const servers =
    held.get(file) ??
    new Map(Object.entries((await readSettingsFile(file)).settings.mcpServers ?? {}));
  held.set(file, servers);
  // Two servers whose names differ only in a sign, or in their project, must not share a variable.
  const mark = project || /[^a-z\d]/.test(name) ? digestOf([project?.id, name]).slice(0, 4) : '';
  const { entry, secrets } = withoutSecrets(given, `MCP_${name}_${mark}`);
  for (const [variable, value] of secrets) allSecrets.set(variable, value);
  const about = { id: digestOf([from, name, file, entry]), detail: serverLine(entry) };
  const own = servers.get(name);
  if (own) {
    const isSame = [entry, given].some((each) => serverLine(each) === serverLine(own));
    return isSame
      ? { ...about, state: 'present' }
      : { ...about, state: 'left_out', note: msg`Another server has that name.` };
  }
  const [twin] =
    [...servers].find(([, other]) => areAlike(other, entry) || areAlike(other, given)) ?? [];
  if (twin !== undefined)
    return { ...about, state: 'present', note: msg`It is called ${twin} here.` };
  servers.set(name, entry);
  const take = async () => {
    for (const [variable, value] of secrets) await saveKey(home, environment, variable, value);
    await saveSetting(file, ['mcpServers', name], entry);
  };
  const kept = secrets.size > 0 && msg`Its secrets go to where Coppice keeps keys.`;
  return { ...about, state: 'new', note: sentences(kept, note) || undefined, take };
}
