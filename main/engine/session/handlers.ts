import { drawable } from '../../core/checks';
import { parseCommandLine } from '../../core/commands';
import { imagesOf } from '../../core/messages';
import { CoppiceError, msg } from '../../core/text/phrase';
import { DEFAULTS } from '../../platform/config/schema';
import type { ParamsOf } from '../api/define';
import type { EngineApi } from '../api/feature';
import { commandRoutes, guestName, topicRoutes, type Caller, type Routes } from '../api/routes';
import { findSession, listSessions } from '../log/listing';
import { readHeader } from '../log/log';
import { acceptPlan, waitingPlan } from '../permissions/plan';
import type { Project } from '../workspace/contract';
import { belongsTo, worktreeOf } from '../workspace/worktree-belonging';
import { Records } from '../workspace/worktree-records';
import { OWN_AGENT } from './agent';
import { approvalCommands } from './approval-contract';
import { commandsOf, complete } from './completion';
import { sessionCommands, sessionTopics } from './contract';
import type { LiveSessions } from './live-sessions';
import { lastPageIn, pageBefore, rowsOf } from './pages';
import { pluginsReady } from './runner';
import type { Session } from './session';

export function sessionRoutes(engine: EngineApi, sessions: LiveSessions): Routes {
  const { home, trustedForNow, projects, overview } = engine;

  const commands = commandRoutes(sessionCommands, {
    async 'session/start'(params) {
      const { choices, appendedPrompt, maxRequests, unattended, piped, resetMode, focus } = params;
      const project = await projects.identify(params.folder);
      if (params.trustProject) trustedForNow.add(project.id);
      const session = await sessionToStart(params, project, engine);
      const { agent = OWN_AGENT } = session.journal.log.header;
      if (params.agent !== undefined && params.agent !== agent)
        throw CoppiceError.usage`That session is with ${agent}, and cannot go on with ${params.agent}. Leave out --agent, or use "coppice agents hand-over".`;
      const { configuration } = session.workspace;
      const configured = configuration.settings.permissions?.mode ?? DEFAULTS.mode;
      const inherits = session.journal.projection.choices.mode !== undefined;
      const model = choices?.model;
      session.prefer({
        ...choices,
        model:
          model && !session.hosting ? await engine.models.fullName(model, configuration) : model,
        mode: choices?.mode ?? (resetMode && inherits ? configured : undefined),
      });
      session.options = {
        appendedPrompt,
        maxRequests,
        unattended,
        piped,
        staysOpen: params.staysOpen,
      };
      if (focus) {
        await projects.add({ ...project, folder: session.workspace.projectFolder });
        await overview.reloadProjects();
        const resuming = { folder: project.folder, choices, appendedPrompt, maxRequests };
        overview.focus(session.id, params.pick ? resuming : undefined);
      }
      return { sessionId: session.id, path: session.journal.log.path };
    },

    async 'session/list'({ folder }) {
      const ids = folder ? [(await projects.identify(folder)).id] : await projects.ids();
      const saved = [];
      for (const id of ids) saved.push(...(await listSessions(home.sessionsFolder(id))));
      saved.sort((a, b) => b.updatedAt - a.updatedAt);
      return saved.map(({ id, title, cwd, path, updatedAt, archived }) => ({
        id,
        title,
        cwd,
        path,
        updatedAt,
        archived,
      }));
    },

    async 'session/send'({ sessionId, text, images = [], excerpts }, caller) {
      const session = await sessions.get(sessionId);
      const line = parseCommandLine(text);
      if (line) {
        const { prompt, isWorking, ...result } = (await runCommand(session, line, caller)) ?? {};
        if (isWorking) return { outcome: 'sent' };
        if (!prompt) return { outcome: 'command', ...result };
        return { outcome: await session.send({ text: prompt, images, excerpts }, caller.name) };
      }
      if (!text.trim() && images.length === 0) throw CoppiceError.usage`The message is empty.`;
      return { outcome: await session.send({ text, images, excerpts }, caller.name) };
    },

    'session/continue': async ({ sessionId }, caller) =>
      (await sessions.get(sessionId)).continue(caller.name),

    'session/stop': async ({ sessionId }, caller) =>
      (await sessions.get(sessionId)).stop(caller.name),

    'session/choose': async ({ sessionId, choices }) =>
      (await sessions.get(sessionId)).handle.choose(choices),

    async 'session/glimpse'({ sessionId }) {
      const place = sessions.loaded.has(sessionId) ? undefined : await sessions.locate(sessionId);
      if (!place) return [];
      const [{ cwd }, entries] = await Promise.all([
        readHeader(place.path),
        lastPageIn(place.path),
      ]);
      if (!cwd || entries.length === 0) return [];
      return rowsOf(entries, (await sessions.workspace(place.projectId, cwd)).tools);
    },

    async 'session/page'({ sessionId, before }) {
      const { session, done } = await sessions.toRead(sessionId);
      const { journal, workspace } = session;
      try {
        const { entries, earlier } = pageBefore(journal.log.branch, before);
        return { rows: rowsOf(await journal.log.whole(entries), workspace.tools), earlier };
      } finally {
        done();
      }
    },

    async 'session/image'({ sessionId, entryId, index }) {
      const { session, done } = await sessions.toRead(sessionId);
      const entry = await session.journal.log.recall(entryId).finally(done);
      const message = entry?.type === 'message' ? entry.message : undefined;
      const image = message && message.role !== 'assistant' && imagesOf(message.content)[index];
      if (!image) throw CoppiceError.notFound`There is no such image.`;
      return image;
    },

    'session/complete': async ({ sessionId, text }) =>
      complete(await sessions.get(sessionId), text),

    'question/answer': async ({ sessionId, questionId, answer }) =>
      (await sessions.get(sessionId)).questions.answer(questionId, answer),

    async 'queue/take'({ sessionId, messageId }, caller) {
      const session = await sessions.get(sessionId);
      const draft = session.inbox.take(messageId, guestName(caller));
      if (!draft) throw CoppiceError.notFound`That message has already been delivered.`;
      session.publish();
      return draft;
    },
  });

  const topics = topicRoutes(sessionTopics, {
    async session({ sessionId }, emit, caller) {
      const { session, done } = await sessions.toRead(sessionId);
      await session.catchUp();
      void session.refreshModel();
      const unsubscribe = session.subscribe(emit);
      const leaves = session.parts.map((part) => part.watchedBy?.(caller));
      return () => {
        for (const leave of leaves) leave?.();
        unsubscribe();
        done();
      };
    },
  });

  return { commands, topics };
}

async function sessionToStart(
  { latest, resume, unsaved, agent }: ParamsOf<(typeof sessionCommands)['session/start']>,
  project: Project,
  { sessions, home }: EngineApi,
): Promise<Session> {
  const folder = home.sessionsFolder(project.id);
  if (resume) return sessions.get(await findSession(folder, resume));
  if (!latest) return sessions.create(project, { saved: !unsaved, agent });
  const now = { cwd: project.folder, createdAt: Infinity };
  const worktree = await worktreeOf(Records.of(home, project.id), now);
  const here = (await listSessions(folder)).filter(
    (each) =>
      each.cwd === '' || (each.cwd === project.folder && (!worktree || belongsTo(each, worktree))),
  );
  // A session without a title has no message, and holds only reverts.
  const newest = here.find(({ title }) => title) ?? here[0];
  if (newest) return sessions.get(newest.id);
  throw CoppiceError.usage`${project.folder} has no session to continue.`;
}

async function runCommand(
  session: Session,
  line: { name: string; argument: string },
  caller: Caller,
) {
  if (caller.role !== 'owner') throw CoppiceError.forbidden`Only the owner may run commands.`;
  const { workspace } = session;
  if (session.options.unattended || !workspace.registry.commands.byName.has(line.name)) {
    await workspace.reloadConfiguration();
    await pluginsReady(session);
  }
  await session.hosting?.learnCommands?.(line.name);
  const command = commandsOf(session).get(line.name);
  if (command) {
    const result = await command.run(line.argument, { session: session.handle });
    return result?.view ? { ...result, view: drawable(result.view) } : result;
  }
  const remedy = msg`/help lists them. To send it as text, put a space in front.`;
  throw CoppiceError.usage`There is no command /${line.name}. ${remedy}`;
}

export function approvalRoutes(sessions: LiveSessions): Routes {
  const commands = commandRoutes(approvalCommands, {
    async 'approval/answer'({ sessionId, ...reply }, caller) {
      const { approvals, parts } = await sessions.get(sessionId);
      const isWitnessed = parts.some((part) => part.isWitnessed?.(caller));
      await approvals.answer(reply, caller.name, isWitnessed);
    },

    async 'plan/get'({ sessionId }) {
      return waitingPlan(await sessions.get(sessionId)) ?? null;
    },

    async 'plan/accept'({ sessionId, text, remark }, caller) {
      const session = await sessions.get(sessionId);
      if (session.isRunning) throw CoppiceError.usage`The agent is already working.`;
      const order = await acceptPlan(session.workspace, session.handle, { edited: text, remark });
      await session.send({ text: order, images: [] }, caller.name);
    },
  });

  return { commands };
}
