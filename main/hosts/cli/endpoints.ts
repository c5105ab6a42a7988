import type { ProviderStatus } from '../../contract';
import { CoppiceError } from '../../core/errors';
import { msg, type Words } from '../../core/text/phrase';
import { variableName, type Api } from '../../platform/config/schema';
import { say } from '../speech';
import { inThisProject, printTable, type ListingFlags } from './listing';
import { printAnswer, printError, printOutcome, printProgress } from './terminal-output';
import { withEngine } from './with-engine';

export interface AddFlags {
  keyEnv?: string;
  api?: Api;
  json?: boolean;
}

const MOST_MODELS_SHOWN = 10;

export async function add(name: string, address: string, { keyEnv, api, json }: AddFlags) {
  if (keyEnv !== undefined && !variableName.safeParse(keyEnv).success)
    throw CoppiceError.usage`--key-env takes the name of a variable, not the key itself.`;
  const added = await withEngine((engine) =>
    engine.connectHost().call('endpoint/add', { name, address, api, keyName: keyEnv }),
  );
  if (added.state !== 'ready') printError(problemOf(added));
  if (json) return printAnswer(JSON.stringify(added));
  printOutcome(msg`Added ${name}: ${added.api} at ${added.baseUrl}`);
  const rows = added.models.slice(0, MOST_MODELS_SHOWN).map(({ id, contextWindow }) => [
    `  ${name}/${id}`,
    // What Ollama tells is the most that a model takes, not what it will be given.
    contextWindow
      ? say(
          added.api === 'ollama'
            ? msg`up to ${contextWindow.toLocaleString()} tokens`
            : msg`${contextWindow.toLocaleString()} tokens`,
        )
      : '',
  ]);
  printTable(rows, [1]);
  const more = added.models.length - rows.length;
  if (more > 0) printOutcome(msg`  and ${more} more: coppice models ${name}/`);
}

export async function remove(name: string): Promise<void> {
  await withEngine((engine) => engine.connectHost().call('endpoint/remove', { name }));
  printProgress(msg`Removed ${name}.`);
}

export async function list(flags: ListingFlags): Promise<void> {
  const endpoints = await inThisProject(flags, (client, folder) =>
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
