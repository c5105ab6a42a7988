import { msg } from '../../core/text/phrase';
import { say, t } from '../speech';
import { inProject, printTable, type CommonFlags } from './subcommands';
import { printAnswer, printError, printProgress } from './terminal-output';

/** Returns the exit status: a failure if there were only failures. */
export async function listModels(words: string[], flags: CommonFlags & { refresh?: boolean }) {
  const { models: all, problems } = await inProject(flags, (client, folder) =>
    // A list that was fetched in the background would come after the process has ended.
    client.call('model/list', { folder, refresh: flags.refresh, patient: true }),
  );
  const models = all.filter(({ name }) =>
    words.every((word) => name.toLowerCase().includes(word.toLowerCase())),
  );
  for (const { provider, problem } of problems) printError(msg`${provider}: ${problem}`);
  if (flags.json) printAnswer(JSON.stringify(models));
  else if (models.length > 0) {
    const rows = models.map(({ name, favourite, contextWindow, tools }) => [
      name,
      contextWindow ? say(msg`${contextWindow.toLocaleString()} tokens`) : '',
      [favourite && t`favourite`, tools === false && say(msg`cannot call tools`)]
        .filter(Boolean)
        .join(', '),
    ]);
    printTable(rows, [1]);
  } else if (all.length > 0) printProgress(msg`None of the ${all.length} models matches.`);
  else if (problems.length === 0) {
    printProgress(
      msg`No provider is set up. Set a key, start Ollama, or use "coppice endpoint add".`,
    );
  }
  return all.length === 0 && problems.length > 0 ? 1 : 0;
}
