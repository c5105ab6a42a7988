import type { ProviderStatus } from '../../contract';
import { CoppiceError, msg, type Words } from '../../core/text/phrase';
import { variableName, type Api } from '../../platform/config/schema';
import { say } from '../speech';
import { callOnce, inProject, printTable, type CommonFlags } from './subcommands';
import { printAnswer, printError, printOutcome, printProgress } from './terminal-output';

export interface AddFlags {
  keyEnv?: string;
  api?: Api;
  json?: boolean;
}

const MOST_MODELS_SHOWN = 10;

export async function add(name: string, address: string, { keyEnv, api, json }: AddFlags) {
  if (keyEnv !== undefined && !variableName.safeParse(keyEnv).success)
    throw CoppiceError.usage`--key-env takes the name of a variable, not the key itself.`;
  const added = await callOnce('endpoint/add', { name, address, api, keyName: keyEnv });
  if (added.state !== 'ready') printError(problemOf(added));
  if (json) return printAnswer(JSON.stringify(added));
  printOutcome(msg`Added ${name}: ${added.api} at ${added.baseUrl}`);
  // What Ollama tells is the most that a model takes, not what it will be given.
  const sizeOf = (tokens: string) =>
    added.api === 'ollama' ? msg`up to ${tokens} tokens` : msg`${tokens} tokens`;
  const rows = added.models
    .slice(0, MOST_MODELS_SHOWN)
    .map(({ id, contextWindow }) => [
      `  ${name}/${id}`,
      contextWindow ? say(sizeOf(contextWindow.toLocaleString())) : '',
    ]);
  printTable(rows, [1]);
  const more = added.models.length - rows.length;
  if (more > 0) printOutcome(msg`  and ${more} more: coppice models ${name}/`);
}

export async function remove(name: string): Promise<void> {
  await callOnce('endpoint/remove', { name });
  printProgress(msg`Removed ${name}.`);
}

export async function list(flags: CommonFlags): Promise<void> {
  const endpoints = await inProject(flags, (client, folder) =>
    client.call('endpoint/list', { folder }),
  );
  if (flags.json) return printAnswer(JSON.stringify(endpoints));
  if (endpoints.length === 0)
    return printProgress(msg`None yet. Add one with "coppice endpoint add".`);
  printTable(
    endpoints.map((endpoint) => {
      const { name, api, baseUrl = '', state, models } = endpoint;
      const count =
        models.length === 1 ? msg`${models.length} model` : msg`${models.length} models`;
      return [name, api, baseUrl, say(state === 'ready' ? count : problemOf(endpoint))];
    }),
  );
}

function problemOf({ problem, keyName }: ProviderStatus): Words {
  return problem ?? msg`${keyName} is not set.`;
}
