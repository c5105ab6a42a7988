import type { Client, PluginOffer } from '../../contract';
import { msg, wordsOf } from '../../core/text/phrase';
import { say } from '../speech';
import { callOnce, consents, inProject, printTable, type CommonFlags } from './subcommands';
import { printAnswer, printError, printOutcome, printProgress } from './terminal-output';

export async function list(flags: CommonFlags): Promise<void> {
  const plugins = await inProject(flags, (client, folder) =>
    client.call('plugin/list', { folder }),
  );
  if (flags.json) return printAnswer(JSON.stringify(plugins));
  printTable(
    plugins.map(({ name, version, state, origin, source, path, problem }) => [
      name,
      version,
      state,
      origin,
      problem ? say(problem) : (source ?? path ?? ''),
    ]),
  );
}

export async function search(words: string[], flags: CommonFlags): Promise<void> {
  const found = await callOnce('plugin/search', { words: words.join(' ') });
  if (flags.json) return printAnswer(JSON.stringify(found));
  if (found.length === 0) return printProgress(msg`No plugin was found.`);
  printTable(found.map(({ name, version, description }) => [name, version, description]));
}

export function install(source: string, yes?: boolean): Promise<number> {
  return inProject({}, async (client, folder) =>
    decide(client, await client.call('plugin/offer', { source, folder }), yes),
  );
}

/** A plugin that fails does not hold up the others. */
export function update(names: string[], yes?: boolean): Promise<number> {
  return inProject({}, async (client) => {
    const installed = async () =>
      (await client.call('plugin/list', {})).flatMap(({ name, source }) => (source ? name : []));
    let status = 0;
    for (const name of names.length > 0 ? names : await installed()) {
      try {
        status |= await decide(client, await client.call('plugin/offerUpdate', { name }), yes);
      } catch (error) {
        printError(msg`${name}: ${wordsOf(error)}`);
        status = 1;
      }
    }
    return status;
  });
}

export async function remove(name: string): Promise<void> {
  await callOnce('plugin/remove', { name });
  printProgress(msg`Removed ${name}.`);
}

async function decide(client: Client, offer: PluginOffer, yes?: boolean): Promise<number> {
  const { id: offerId, name, replaces } = offer;
  try {
    if (replaces?.isSame && replaces.source === offer.source) {
      printProgress(msg`${name} is up to date.`);
      return 0;
    }
    show(offer);
    if (!(await consents(msg`Install it?`, yes))) return 1;
    await client.call('plugin/install', { offerId });
    printProgress(msg`Installed ${name}.`);
    return 0;
  } finally {
    await client.call('plugin/decline', { offerId });
  }
}

function show(offer: PluginOffer) {
  const { name, version, description, source, files, dependencies, installScripts, replaces } =
    offer;
  printOutcome(msg`${`${name} ${version}`.trim()} from ${source}`);
  if (description) printTable([[description]]);
  printTable(
    files.map(({ path, size }) => ['', `${size} B`, path]),
    [1],
  );
  if (dependencies.length > 0) printOutcome(msg`Depends on ${dependencies.join(', ')}.`);
  if (installScripts.length > 0)
    printOutcome(msg`These scripts will not run: ${installScripts.join(', ')}.`);
  if (replaces)
    printOutcome(msg`It replaces ${`${name} ${replaces.version}`.trim()} from ${replaces.source}.`);
  printOutcome(
    msg`A plugin runs with your rights, outside the sandbox. One with the name of a bundled plugin replaces it.`,
  );
}
