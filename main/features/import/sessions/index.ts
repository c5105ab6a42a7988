// The sessions of Claude Code and Codex, by the project that they belong to.
import { stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute } from 'node:path';
import { msg, PhrasedError, wordsOf } from '../../../core/text/phrase';
import type { EngineApi } from '../../../engine/api/feature';
import { logPath, sessionIds } from '../../../engine/log/listing';
import { readHeader } from '../../../engine/log/log';
import type { Project } from '../../../engine/workspace/contract';
import { projectIdOf } from '../../../platform/config/home';
import { filesBeneath } from '../../../platform/files/beneath';
import { inBatches } from '../../../platform/files/entries';
import { findLayout } from '../../../platform/git/layout';
import { digestOf } from '../../../platform/trust/record';
import { isInside } from '../../../platform/files/real-path';
import type { Candidate, Search } from '../candidate';
import { claudeSession } from './claude-code';
import { codexSession, codexTitles } from './codex';
import { objectsIn, type Original } from './conversation';
import { extendCopy, isBehind, writeCopy, type Copy } from './copy';

const MOST_FILES = 20_000;
const FILES_AT_ONCE = 8;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
const RANDOM_UUID = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/;

type Found = Pick<Copy, 'original' | 'bytes' | 'changedAt'>;

interface Group {
  from: string;
  project: Project;
  present: number;
  /** Each with the way to write it. */
  wanted: [Copy, typeof writeCopy][];
}

export async function findSessions(search: Search): Promise<Candidate[]> {
  const { engine, problems, signal } = search;
  const found = await findOriginals(search);
  if (found.size === 0) return [];
  const { logs, hosted } = await ownSessions(search);
  const projects = new Map<string, Project>();
  const groups = new Map<string, Group>();
  for (const [id, each] of found) {
    const { from, cwd } = each.original;
    if (hosted.has(each.original.id)) continue;
    signal.throwIfAborted();
    const project = projects.get(cwd) ?? (await projectOf(cwd, engine));
    projects.set(cwd, project);
    const key = digestOf([from, project.id]);
    const group = groups.get(key) ?? { from, project, present: 0, wanted: [] };
    groups.set(key, group);
    const path = logs.get(id) ?? logPath(engine.home.sessionsFolder(project.id), id);
    const copy = { ...each, id, path, cwd: project.folder };
    if (!logs.has(id)) group.wanted.push([copy, writeCopy]);
    else if (await isBehind(copy).catch(() => false)) group.wanted.push([copy, extendCopy]);
    else group.present++;
  }
  return [...groups].map(([id, { from, project, present, wanted }]): Candidate => {
    const item = {
      id,
      kind: 'sessions',
      from,
      name: project.name,
      detail: '',
      folder: project.folder,
    } as const;
    if (wanted.length === 0) return { ...item, state: 'present', count: present };
    const take = async () => {
      let count = 0;
      for (const [copy, write] of wanted) {
        await write(copy, signal).then(
          () => count++,
          (error: unknown) =>
            problems.push(msg`${copy.original.path} is left out: ${wordsOf(error)}.`),
        );
        signal.throwIfAborted();
      }
      return count > 0 ? { count } : { state: 'left_out' as const };
    };
    return { ...item, state: 'new', count: wanted.length, take };
  });
}

/** By the id that each has in Coppice. Of two files for one session, the later counts. */
async function findOriginals({ places, problems, signal }: Search): Promise<Map<string, Found>> {
  const filesIn = async (folder: string, depth: number) => {
    const limits = { files: MOST_FILES, folders: MOST_FILES, depth };
    const { files } = await filesBeneath(folder, /\.jsonl(?:\.zst)?$/, limits);
    if (files.length === MOST_FILES)
      problems.push(msg`Of the sessions in ${folder}, only the first ${MOST_FILES} are read.`);
    return files;
  };
  const paths = [
    ...(await filesIn(places.codexSessions, 3)),
    ...(await filesIn(places.codexArchive, 3)),
  ];
  const codex = { paths, titles: await codexTitles(places.codexTitles, signal) };
  const openers = [
    ...(await filesIn(places.claudeSessions, 1)).map(
      (path) => [path, () => claudeSession(path, signal)] as const,
    ),
    ...paths.map((path) => [path, () => codexSession(path, codex, signal)] as const),
  ];
  const opened = await inBatches(
    openers,
    async ([path, read]): Promise<Found[]> => {
      try {
        const info = await stat(path);
        // Opening a pipe would wait for ever.
        const original = info.isFile() ? await read() : undefined;
        if (original && !isAbsolute(original.cwd))
          throw new PhrasedError(msg`it names no folder of this machine`);
        return original
          ? [{ original, bytes: info.size, changedAt: Math.floor(info.mtimeMs) }]
          : [];
      } catch (error) {
        signal.throwIfAborted();
        problems.push(msg`${path} is left out: ${wordsOf(error)}.`);
        return [];
      }
    },
    FILES_AT_ONCE,
  );
  const oldestFirst = opened.flat().sort((a, b) => a.changedAt - b.changedAt);
  return new Map(oldestFirst.map((each) => [idOf(each.original), each]));
}

/** Lists show the start of an id, which must be random. Codex's starts with the time. */
function idOf({ from, id }: Original): string {
  if (RANDOM_UUID.test(id)) return id;
  return digestOf([from, id]).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

/** `hosted` has the ids that other agents gave to the sessions which they held inside Coppice. */
async function ownSessions({ engine: { home, projects }, signal }: Search) {
  const logs = new Map<string, string>();
  for (const folder of (await projects.ids()).map((id) => home.sessionsFolder(id)))
    for (const id of await sessionIds(folder)) logs.set(id, logPath(folder, id));
  const hosted = new Set<string>();
  await inBatches(
    [...logs.values()],
    async (path) => {
      if (!(await readHeader(path).catch(() => undefined))?.agent) return;
      for await (const { line } of objectsIn(path, signal))
        if (line.type === 'state')
          for (const [id] of JSON.stringify(line.value ?? '').matchAll(UUID)) hosted.add(id);
    },
    FILES_AT_ONCE,
  );
  return { logs, hosted };
}

/**
 * A session of a worktree that is gone goes on in the repository around it. With none, it can still
 * be searched and read.
 */
async function projectOf(cwd: string, { projects, home }: EngineApi): Promise<Project> {
  const here = await projects.identify(cwd).catch(() => undefined);
  if (here) return here;
  const root = (await findLayout(dirname(cwd)))?.root;
  const around =
    root &&
    !isInside(root, home.userFolder) &&
    (await projects.identify(root).catch(() => undefined));
  return around || { id: projectIdOf(cwd), name: basename(cwd), folder: cwd };
}
