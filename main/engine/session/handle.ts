import type { SessionHandle } from '../../core/session-handle';
import { RULES_KEY } from '../permissions/saved-rules';
import type { AgentSession } from './agent-session';
import { standBehind } from './handles';
import { askForReplacement } from './history-replacement';
import { PIN_KEY } from './pins';
import { askInSession } from './side-requests';

/** The session as plugins see it. */
export function handleOf(session: AgentSession): SessionHandle {
  const { id, workspace, journal, inbox, origin } = session;
  // What the user allows for the session holds for its subagents, and the other way round.
  const journalFor = (key: string) =>
    key === RULES_KEY && origin ? origin.parent.journal : journal;
  const setState = (key: string, value: unknown) => {
    // What cannot be written must fail here, and what is kept must be what a resume would find.
    const json = JSON.parse(JSON.stringify(value ?? null)) as unknown;
    journalFor(key).set({ type: 'state', key, value: json });
  };
  const handle: SessionHandle = {
    id,
    cwd: workspace.cwd,
    parent: origin?.parent.handle,
    ui: session.questions.ui,
    info: () => session.info(),
    messages: () => journal.projection.messages,
    choose: (choices) => session.choose(choices),
    inject: (text) => void inbox.notes.push(String(text)),
    replaceHistory: (replacement) => askForReplacement(replacement, journal),
    ask: (request) => askInSession(session, request),
    runSubagent: (order) => session.subagents.ofPlugins.run(order),
    notify: (text, level = 'info') => session.notify(String(text), level),
    pin: (key, text) => setState(PIN_KEY + key, text),
    getState: (key) => journalFor(key).projection.state.get(key),
    setState,
  };
  standBehind(handle, session);
  return handle;
}
