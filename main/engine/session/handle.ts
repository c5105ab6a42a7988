// A session, as plugins see it.
import type { Usage } from '../../core/messages';
import type { ModelRequest } from '../../core/models';
import type { SessionHandle, SessionInfo } from '../../core/session-handle';
import { askAside, type SideAnswer, type SideRequest } from '../../core/side-request';
import { DEFAULTS } from '../../platform/config/schema';
import { isFolder } from '../checkpoints/folders';
import { PIN_KEY } from '../log/message-parts';
import { RULES_KEY } from '../permissions/saved-rules';
import type { SessionApi } from '../plugins/experimental';
import type { Workspace } from '../workspace/workspace';
import { OWN_AGENT } from './agent';
import { callAside } from './aside-calls';
import { askForReplacement } from './history-replacement';
import { loadTools, toolListings } from './offered-tools';
import { modeOf, undoerFor } from './profile';
import { windowOf } from './real-window';
import type { Session, Sessions } from './session';

type OwnMethods = Pick<SessionHandle, 'ui' | 'choose' | 'inject' | 'runSubagent' | 'notify'>;

export function handleOf(session: Session, own: OwnMethods): SessionHandle {
  const { id, workspace, journal, origin } = session;
  // What the user allows for the session holds for its subagents, and the other way round.
  const journalFor = (key: string) =>
    key === RULES_KEY && origin ? origin.parent.journal : journal;
  const setState = (key: string, value: unknown) => {
    // What cannot be written must fail here, and what is kept must be what a resume would find.
    const json = JSON.parse(JSON.stringify(value ?? null)) as unknown;
    journalFor(key).set({ type: 'state', key, value: json });
  };
  return {
    ...own,
    id,
    cwd: workspace.cwd,
    parent: origin?.parent.handle,
    info: () => infoOf(session),
    messages: () => journal.projection.messages,
    replaceHistory: (replacement) => askForReplacement(replacement, journal),
    ask: (request) => askInSession(session, request),
    pin: (key, text) => setState(PIN_KEY + key, text),
    getState: (key) => journalFor(key).projection.state.get(key),
    setState,
  };
}

export function sessionApi(workspace: Workspace, sessions: Sessions): SessionApi {
  return {
    listTools: (session) => toolListings(workspace, sessions.of(session)),
    loadTools: (session, names) => loadTools(workspace, session, names),
    canSearchWeb: (session) => sessions.of(session).modelChoice.model?.searchesWeb === true,
    askWithSearch: (session, request) =>
      askInSession(sessions.of(session), { ...request, searchesWeb: true }),
    callTool: callAside,
    agentOf(session) {
      const { journal, hosting } = sessions.of(session);
      if ((journal.log.header.agent ?? OWN_AGENT) === OWN_AGENT) return 'coppice';
      return hosting?.isClaudeCode ? 'claude-code' : 'other';
    },
    changedFiles(session, callId) {
      const { branch } = undoerFor(sessions.of(session)).journal.log;
      const found = branch.findLast((each) => each.type === 'checkpoint' && each.callId === callId);
      return found?.type === 'checkpoint'
        ? found.changes.flatMap(({ path, ignored }) =>
            (ignored ?? isFolder({ path })) ? [] : path,
          )
        : [];
    },
  };
}

function infoOf(session: Session): SessionInfo {
  const {
    journal,
    workspace,
    modelChoice: { model },
    origin,
    hosting,
  } = session;
  const { choices, title, usage, contextTokens } = journal.projection;
  const { settings } = workspace.configuration;
  return {
    title: journal.label.title ?? title,
    agent: origin?.profile.name,
    path: journal.log.path,
    model: choices.model ?? model?.name ?? settings.model,
    thinking: choices.thinking ?? settings.thinking ?? DEFAULTS.thinking,
    mode: origin
      ? modeOf(origin, choices.mode)
      : (choices.mode ?? settings.permissions?.mode ?? DEFAULTS.mode),
    usage,
    contextTokens,
    contextWindow: model && windowOf(model, journal.projection),
    ...(hosting && { model: undefined, ...hosting.info?.() }),
  };
}

/** Asks the session's model, and counts the tokens as the session's. */
async function askInSession(
  { journal, modelChoice }: Session,
  request: SideRequest & Pick<ModelRequest, 'searchesWeb'>,
): Promise<SideAnswer> {
  const model = modelChoice.model ?? (await modelChoice.lookUp(journal.projection.choices.model));
  let usage: Usage | undefined;
  const answer = await askAside(model, request, (used) => (usage = used));
  if (usage) {
    await journal.appendIfFree({
      type: 'usage',
      purpose: request.purpose,
      model: model.name,
      usage,
    });
  }
  return answer;
}
