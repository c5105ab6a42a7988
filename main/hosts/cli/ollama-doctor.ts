import type { Client, Proof, ProviderStatus } from '../../contract';
import { msg } from '../../core/text/phrase';
import { reportLines, type Report } from './ollama-report';
import { inProject } from './subcommands';
import { onInterrupt, printAnswer, printProgress } from './terminal-output';

export interface DoctorFlags {
  model?: string;
  prove?: boolean;
  json?: boolean;
}

/** Returns the exit status: 1 if an agent could not work with this set-up. */
export async function doctor(flags: DoctorFlags): Promise<number> {
  const report = await inProject({}, (client, folder) => examine(client, folder, flags));
  printAnswer(flags.json ? JSON.stringify(report) : reportLines(report).join('\n'));
  return report.ok ? 0 : 1;
}

async function examine(client: Client, folder: string, flags: DoctorFlags): Promise<Report> {
  // A session brings the project's own settings along.
  const siteFor = async (model?: string) => {
    const start = { folder, unsaved: true, choices: { model } };
    return { sessionId: (await client.call('session/start', start)).sessionId };
  };
  let site = await siteFor();
  let survey = await client.call('local/survey', site);
  if (flags.model) {
    const providers = await client.call('provider/list', site);
    site = await siteFor(fullName(flags.model, providers, survey.provider));
    survey = await client.call('local/survey', site);
  }

  const { current, findings } = survey;
  const isSound = findings.every(({ level }) => level !== 'error');
  let proof: Proof | undefined;
  if (flags.prove && isSound && current) {
    printProgress(msg`Trying ${current.name} on a small task…`);
    onInterrupt(() => void client.call('local/stopProof', {}));
    proof = await client.call('local/prove', {
      ...site,
      model: current.name,
      window: current.window,
    });
  }
  return { ok: isSound && (!proof || proof.state === 'passed'), ...survey, proof };
}

/** The provider may be left out, and a model's own name may hold slashes. */
function fullName(model: string, providers: ProviderStatus[], usual: string): string {
  const isFull = providers.some(
    ({ name, api }) => api === 'ollama' && model.startsWith(`${name}/`),
  );
  return isFull ? model : `${usual}/${model}`;
}
