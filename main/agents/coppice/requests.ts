// Builds each request so that it extends the one before.
import type { HookContext } from '../../core/hooks';
import { RunStopped } from '../../core/loop';
import { noteMessage } from '../../core/messages';
import type { Model, ModelRequest, ThinkingLevel, ToolSpec } from '../../core/models';
import { remembered } from '../../core/remembered';
import type { Epoch } from '../../engine/log/entries';
import type { Journal } from '../../engine/log/journal';
import { planNote } from '../../engine/permissions/plan';
import { sessionBehind } from '../../engine/session/handles';
import { offeredTools } from '../../engine/session/offered-tools';
import { payerFor } from '../../engine/session/profile';
import type { Workspace } from '../../engine/workspace/workspace';
import { describeState } from '../../platform/git/repository';
import { knownKeys } from '../../platform/secrets/known-keys';
import { preloadAdapter } from '../../providers/discovery';
import { BASE_PROMPT, environmentBlock, today } from './prompt';

export interface RequestSource {
  workspace: Workspace;
  journal: Journal;
  model: Model;
  context: HookContext;
  /** `undefined` keeps what the session had. */
  appendedPrompt: string | undefined;
}

const DATE_KEY = 'coppice.date';

export async function buildRequest(source: RequestSource): Promise<ModelRequest> {
  const { workspace, journal, model, context } = source;
  const wanted = { model: model.name, thinking: context.session.info().thinking };
  const { thinking, stop } = await workspace.registry.hooks.run('before_request', wanted, context);
  if (stop !== undefined) throw new RunStopped(stop);
  await currentEpoch(source);
  if (journal.projection.state.get(DATE_KEY) !== today()) {
    journal.append({ type: 'state', key: DATE_KEY, value: today() });
    journal.append({ type: 'message', message: noteMessage(`The date is now ${today()}.`) });
  }
  // A subagent reports, and writes no plan for the user.
  const isSubagent = payerFor(sessionBehind(context.session)).id !== context.session.id;
  const reminder = !isSubagent && planNote(context.session, journal.log.branch);
  if (reminder) journal.append({ type: 'message', message: noteMessage(reminder) });
  return requestFrom(source, thinking);
}

/** The conversation as it stands. */
export async function requestFrom(
  source: RequestSource,
  thinking: ThinkingLevel | undefined,
): Promise<ModelRequest> {
  const { journal, context } = source;
  const { system, tools } = await currentEpoch(source);
  const { messages, messagesBeforeEpoch } = journal.projection;
  const { id, origin } = sessionBehind(context.session);
  const cacheKey = origin?.profile.isFork ? origin.parent.id : id;
  return { system, tools, messages, messagesBeforeEpoch, thinking, cacheKey };
}

/** The logged prompt and tools, unless they must change. Then a new epoch is logged. */
export async function currentEpoch(source: RequestSource): Promise<Epoch> {
  const { workspace, journal, model, context } = source;
  const last = journal.projection.epoch;
  const appended = knownKeys.maskAll(source.appendedPrompt) ?? last?.appended;
  const tools = offeredTools(workspace, context.session);
  // The instructions and the notes in a prompt are measured for its window.
  const hasShrunk = model.contextWindow < (last?.window ?? 0);
  const isStale = journal.projection.isPromptStale || hasShrunk;
  const promptHolds = last?.model === model.name && last.appended === appended && !isStale;
  if (promptHolds && areSame(last.tools, tools)) return last;

  const system = promptHolds ? last.system : await writePrompt(source, appended);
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

async function writePrompt(source: RequestSource, appended: string | undefined): Promise<string[]> {
  const { workspace, journal, model, context } = source;
  const base = { prompt: [BASE_PROMPT, appended?.trim()].filter(Boolean).join('\n\n') };
  const [{ prompt }, git] = await Promise.all([
    workspace.registry.hooks.run('system_prompt', base, context),
    describeState(workspace.git, () => preloadAdapter(model.api)),
  ]);
  const date = today();
  journal.append({ type: 'state', key: DATE_KEY, value: date });
  const circumstances = {
    cwd: workspace.cwd,
    platform: process.platform,
    date,
    git,
    model: model.name,
  };
  return [prompt, environmentBlock(circumstances)].filter((block) => block.trim());
}
