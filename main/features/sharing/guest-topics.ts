import type { TopicName } from '../../contract';
import { msg } from '../../core/text/phrase';
import type { ChangedFile } from '../../platform/git/changes';
import { formatOf } from '../../platform/secrets/formats';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { AgentSummary, OverviewEvent } from '../board/contract';
import { ConversationFilter, summaryFor } from './conversation';
import { forbidden, type Guest } from './guest';
import { OUTPUT_WITHHELD } from './output';
import type { EventFilter, TopicReach } from './reach';
import type { DeniedFiles } from './read-rules';
import { NOT_SHARED } from './shared-files';

/** A topic that is not here is refused to every guest, whatever its role in the contract. */
export const GUEST_TOPICS: { [Name in TopicName]?: TopicReach<Name> } = {
  overview: { within: 'caller', open: (_params, guest) => overviewFilter(guest) },
  presence: { within: 'caller' },
  proposals: { within: 'caller' },
  'terminals/shared': { within: 'session', isCommon: true },
  session: {
    within: 'transcript',
    async open({ sessionId }, guest) {
      const filter = new ConversationFilter(guest, await guest.rulesOf(sessionId));
      return (event) => filter.pass(event);
    },
  },
  changes: {
    within: 'session',
    isCommon: true,
    async open({ sessionId }, guest) {
      const rules = await guest.rulesOf(sessionId);
      return async (event) => {
        const [{ changes }, denied] = [event, await rules.current()];
        if (changes.state !== 'ready') return event;
        const deleted = changes.files.filter(
          ({ status, path }) => status === 'deleted' && formatOf(path),
        );
        const files = await Promise.all(
          changes.files.map((file) => fileFor(file, deleted, denied)),
        );
        return { ...event, changes: { ...changes, files } };
      };
    },
  },
  review: {
    within: 'session',
    isCommon: true,
    async open({ sessionId }, guest) {
      const rules = await guest.rulesOf(sessionId);
      return async (event) => {
        const denied = await rules.current();
        const hidden = await Promise.all(
          event.threads.map(({ path, begunOn }) => denied.coversAny([path, begunOn])),
        );
        return { ...event, threads: event.threads.filter((_thread, index) => !hidden[index]) };
      };
    },
  },
  worktrees: {
    within: 'folder',
    isCommon: true,
    async open({ folder }, guest) {
      const [sees, withholds] = await Promise.all([guest.worktrees(), guest.outputGuard(folder)]);
      return async (event) => {
        const isWithheld = await withholds();
        const worktrees = event.worktrees
          .filter(({ name }) => sees(name))
          .map(({ problem, ...worktree }) => ({
            ...worktree,
            // A problem ends in what the set-up printed.
            problem: problem && isWithheld ? OUTPUT_WITHHELD : problem,
            server: null,
            warnings: [],
          }));
        return { ...event, worktrees };
      };
    },
  },
  checks: {
    within: 'folder',
    isCommon: true,
    async open({ folder }, guest) {
      const [sees, withholds] = await Promise.all([guest.worktrees(), guest.outputGuard(folder)]);
      return async (event) => {
        const checks = event.checks.filter(({ name }) => sees(name));
        if (!(await withholds())) return { ...event, checks };
        const bare = checks.map(({ latest, ...check }) => ({
          ...check,
          latest: latest && { ...latest, problem: latest.problem && OUTPUT_WITHHELD },
        }));
        return { ...event, checks: bare };
      };
    },
  },
  'files/folder': {
    within: 'session',
    open:
      ({ sessionId, path }, guest) =>
      async ({ type, folders, files, links }) => {
        const shown = await (await guest.filesOf(sessionId)).namesIn(path);
        const only = (names: string[]) => names.filter((name) => shown.has(name));
        return { type, folders: only(folders), files: only(files), links: only(links), omitted: 0 };
      },
  },
  'files/marks': {
    within: 'session',
    isCommon: true,
    open:
      () =>
      ({ type, marks }) => ({ type, marks: marks.filter(([, mark]) => mark !== 'ignored') }),
  },
  'files/stamp': {
    within: 'session',
    async open({ sessionId, path }, guest) {
      if (!(await (await guest.filesOf(sessionId)).shows(path))) throw forbidden(NOT_SHARED);
      return (event) => event;
    },
  },
  // The search itself passes over what is withheld, since even a count of matches would tell of it.
  'files/search': { within: 'session' },
  'check/output': {
    within: 'folder',
    async open({ folder, name }, guest) {
      if (!(await guest.worktrees())(name)) throw forbidden(msg`That is another agent's worktree.`);
      const withholds = await guest.outputGuard(folder);
      // A key may come in several pieces, none of which would be known for one.
      let mask = knownKeys.stream();
      return async ({ type, text }) => {
        if (await withholds())
          return type === 'snapshot' ? { type, text: String(OUTPUT_WITHHELD) } : undefined;
        if (type === 'snapshot') mask = knownKeys.stream();
        return { type, text: mask.write(text) };
      };
    },
  },
  landings: {
    within: 'folder',
    isCommon: true,
    async open({ folder }, guest) {
      const [sees, withholds] = await Promise.all([guest.worktrees(), guest.outputGuard(folder)]);
      return async (event) => {
        const landings = event.landings.filter(({ name }) => sees(name));
        if (!(await withholds())) return { ...event, landings };
        // A problem may quote a set-up, a hook or git.
        const bare = landings.map(({ problem, ...landing }) => ({
          ...landing,
          problem: problem && OUTPUT_WITHHELD,
          output: undefined,
        }));
        return { ...event, landings: bare };
      };
    },
  },
  teams: {
    within: 'folder',
    isCommon: true,
    // A team's tasks and mail are those of several agents.
    open:
      (_params, { scope }) =>
      (event) =>
        scope.sessionId ? { ...event, teams: [] } : event,
  },
  conflicts: {
    within: 'folder',
    isCommon: true,
    async open(_params, guest) {
      const sees = await guest.worktrees();
      return ({ type, conflicts, problems }) => ({
        type,
        conflicts: conflicts.filter(({ sides }) =>
          sides.every((side) => side.type === 'base' || sees(side.name)),
        ),
        problems: problems.filter(({ worktrees }) => worktrees.every(sees)),
      });
    },
  },
};

async function overviewFilter(guest: Guest): Promise<EventFilter<OverviewEvent>> {
  const { projectId, sessionId } = guest.scope;
  // An old session is listed only once it has been loaded. A deleted one leaves the list empty.
  if (sessionId) await guest.needs.sessions.get(sessionId).catch(() => undefined);
  const shown = new Set<string>();
  const own = (all: AgentSummary[]) => all.filter((each) => guest.sees(each.projectId, each.id));
  const show = (sessions: AgentSummary[]) => {
    for (const { id } of sessions) shown.add(id);
    return Promise.all(sessions.map((each) => summaryFor(each, guest)));
  };
  return (event) => {
    if (event.type === 'session_gone') return shown.delete(event.sessionId) ? event : undefined;
    if (event.type === 'sessions') {
      const sessions = own(event.sessions);
      if (sessions.length === 0) return undefined;
      return show(sessions).then((sessions) => ({ type: 'sessions', sessions }));
    }
    if (event.type !== 'projects' && event.type !== 'snapshot') return undefined;
    const projects = event.projects.filter(({ id }) => id === projectId);
    if (event.type === 'projects') return { type: 'projects', projects };
    const snapshot = { type: 'snapshot', projects, focus: null } as const;
    return show(own(event.sessions)).then((sessions) => ({ ...snapshot, sessions }));
  };
}

/** Without its blob and its version, against which a guess at the content could be tried. */
async function fileFor(
  file: ChangedFile,
  deleted: ChangedFile[],
  denied: DeniedFiles,
): Promise<ChangedFile> {
  const { path, renamedFrom, status } = file;
  if (!(await denied.coversChange(file, () => Promise.resolve(deleted)))) return file;
  return { path, renamedFrom, status, added: 0, removed: 0, opaque: 'withheld', version: '' };
}
