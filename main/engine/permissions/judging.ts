// Puts a call before the judge, in a session.
import { addUsage, NO_USAGE, type Usage } from '../../core/messages';
import type { Model } from '../../core/models';
import type { Verdict } from '../../core/permissions';
import type { SessionHandle } from '../../core/session-handle';
import { msg, wordsOf } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import { briefFor, rate, verdictAfter } from '../../platform/permissions/judge';
import { typedIn } from '../log/message-parts';
import type { Session } from '../session/session';
import type { Workspace } from '../workspace/workspace';
import { effectiveArgs, isConfined, type CallFacts } from './call-facts';

export const SECOND_OPINION_KEY = 'coppice.secondOpinion';
const USAGE_KEY = 'coppice.judgeUsage';
// A local model may have to be loaded first.
const JUDGE_TIMEOUT_SECONDS = 60;

export function wantsSecondOpinion({ configuration }: Workspace, session: SessionHandle): boolean {
  const chosen = session.getState(SECOND_OPINION_KEY);
  return (chosen ?? configuration.settings.permissions?.secondOpinion) === true;
}

export function judgeUsage(session: SessionHandle): Usage {
  return (session.getState(USAGE_KEY) as Usage | undefined) ?? NO_USAGE;
}

interface Hearing {
  signal: AbortSignal;
  /** The agent's own. It judges where the settings name no judge. */
  model?: Model;
}

/** The verdict as it stands after the judge has had its say, if it has one. */
export async function judged(verdict: Verdict, call: CallFacts, host: Session, hearing: Hearing) {
  const { workspace, handle: session } = host;
  const { signal } = hearing;
  const secondOpinion = wantsSecondOpinion(workspace, session);
  const brief = briefFor(verdict, session.info().mode, call.kind, secondOpinion);
  if (!brief) return verdict;

  const timeout = AbortSignal.timeout(JUDGE_TIMEOUT_SECONDS * 1000);
  const either = AbortSignal.any([signal, timeout]);
  const rating = await untilAborted(ratingOf(call, host, hearing.model, either), either).catch(
    (error: unknown) =>
      timeout.aborted ? msg`it took over ${JUDGE_TIMEOUT_SECONDS} s.` : wordsOf(error),
  );
  signal.throwIfAborted();
  const { riskThresholds } = workspace.configuration.settings.permissions ?? {};
  return verdictAfter(brief, verdict, rating, riskThresholds);
}

async function ratingOf(
  call: CallFacts,
  { journal, workspace, modelChoice, handle: session }: Session,
  own: Model | undefined,
  signal: AbortSignal,
) {
  const { configuration, engine, sandbox, cwd } = workspace;
  const { judgeModel } = configuration.settings;
  const model = judgeModel
    ? await engine.models.resolve(judgeModel, configuration)
    : (own ?? (await modelChoice.lookUp(undefined)));
  const record = {
    // Without the contents of mentioned files, which anyone may have written.
    request: session.messages().map(typedIn).findLast(Boolean) ?? '',
    workspace: cwd,
    tool: call.name,
    args: effectiveArgs(call),
    sandboxed: isConfined(call, sandbox),
  };
  return rate(model, record, signal, (usage) => {
    if (journal.isWritable)
      journal.append({ type: 'usage', purpose: 'judge', model: model.name, usage });
    session.setState(USAGE_KEY, addUsage(judgeUsage(session), usage));
  });
}
