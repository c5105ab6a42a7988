// Builds each request so that it extends the one before.
import { RunStopped } from '../../core/loop';
import { noteMessage } from '../../core/messages';
import type { Model, ModelRequest, ThinkingLevel, ToolSpec } from '../../core/models';
import { remembered } from '../../core/remembered';
import type { Epoch } from '../../engine/log/entries';
import { planNote } from '../../engine/permissions/plan';
import { offeredTools } from '../../engine/session/offered-tools';
import { payerFor } from '../../engine/session/profile';
import type { Run } from '../../engine/session/run';
import { describeState } from '../../platform/git/repository';
import { knownKeys } from '../../platform/secrets/known-keys';
import { preloadAdapter } from '../../providers/discovery';
import { dayOf } from '../../providers/spending-log';
import { BASE_PROMPT, environmentBlock } from './prompt';
import { toldSituation, updateSituation } from './situation';

const DATE_KEY = 'coppice.date';

const today = () => dayOf(Date.now());

export async function buildRequest(run: Run, model: Model): Promise<ModelRequest> {
  const { session, context } = run;
  const { workspace, journal } = session;
  const wanted = { model: model.name, thinking: context.session.info().thinking };
  const { thinking, stop } = await workspace.registry.hooks.run('before_request', wanted, context);
  if (stop !== undefined) throw new RunStopped(stop);
  await updateSituation(session, run.signal);
  await currentEpoch(run, model);
  if (journal.projection.state.get(DATE_KEY) !== today()) {
    journal.append({ type: 'state', key: DATE_KEY, value: today() });
    journal.append({ type: 'message', message: noteMessage(`The date is now ${today()}.`) });
  }
  // A subagent reports, and writes no plan for the user.
  const isSubagent = payerFor(session) !== session;
  const reminder = !isSubagent && planNote(context.session, journal.log.branch);
  if (reminder) journal.append({ type: 'message', message: noteMessage(reminder) });
  return requestFrom(run, model, thinking);
}

/** The conversation as it stands. */
export async function requestFrom(
  run: Run,
  model: Model,
  thinking: ThinkingLevel | undefined,
): Promise<ModelRequest> {
  const { id, origin, journal } = run.session;
  const { system, tools } = await currentEpoch(run, model);
  const { messages, messagesBeforeEpoch } = journal.projection;
  const cacheKey = origin?.profile.isFork ? origin.parent.id : id;
  return { system, tools, messages, messagesBeforeEpoch, thinking, cacheKey };
}

/** The logged prompt and tools, unless they must change. Then a new epoch is logged. */
export async function currentEpoch(run: Run, model: Model): Promise<Epoch> {
  const { session } = run;
  const { workspace, journal } = session;
  const last = journal.projection.epoch;
  // A run that gives none keeps what the session had.
  const appended = knownKeys.maskAll(session.options.appendedPrompt) ?? last?.appended;
  const tools = offeredTools(workspace, session);
  // The instructions and the notes in a prompt are measured for its window.
  const hasShrunk = model.contextWindow < (last?.window ?? 0);
  const isStale = journal.projection.isPromptStale || hasShrunk;
  const promptHolds = last?.model === model.name && last.appended === appended && !isStale;
  if (promptHolds && areSame(last.tools, tools)) return last;

  const system = promptHolds ? last.system : await writePrompt(run, model, appended);
  const window = promptHolds ? last.window : model.contextWindow;
  const epoch: Epoch = { type: 'epoch', model: model.name, system, tools, appended, window };
  journal.append(epoch);
  return epoch;
}

const jsonOf = remembered((schema: object) => JSON.stringify(schema));

function areSame(logged: ToolSpec[], offered: ToolSpec[]): boolean {
  const isSame = ({ name, description, parameters }: ToolSpec, other: ToolSpec | undefined) =>
    name === other?.name &&
    description === other.description &&
    jsonOf(parameters) === jsonOf(other.parameters);
  return logged.length === offered.length && logged.every((tool, at) => isSame(tool, offered[at]));
}

async function writePrompt(run: Run, model: Model, appended?: string): Promise<string[]> {
  const { workspace, journal } = run.session;
  const base = { prompt: [BASE_PROMPT, appended?.trim()].filter(Boolean).join('\n\n') };
  const [{ prompt }, git] = await Promise.all([
    workspace.registry.hooks.run('system_prompt', base, run.context),
    describeState(workspace.git, () => preloadAdapter(model.api)),
  ]);
  const date = today();
  journal.append({ type: 'state', key: DATE_KEY, value: date });
  const circumstances = { cwd: workspace.cwd, date, git, model: model.name };
  const environment = environmentBlock(circumstances, toldSituation(run.session));
  return [prompt, environment].filter((block) => block.trim());
}
