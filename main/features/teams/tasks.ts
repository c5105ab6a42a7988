// The rules of the shared task list. Each function gives the events of a change, or throws.
import { CoppiceError } from '../../core/text/phrase';
import { COPPICE, LEAD, type TeamEvent, type TeamTask } from './events';
import { checkText, letter, refusal } from './mail';
import { plainName, type Team } from './team';

export interface TaskChange {
  /** Absent for a new task. */
  id?: number;
  title?: string;
  description?: string;
  status?: TeamTask['status'] | 'deleted';
  /** Empty for nobody. */
  owner?: string;
  blockedBy?: number[];
}

type Tasks = ReadonlyMap<number, TeamTask>;

const MOST_TASKS = 1000;
const LONGEST_TITLE = 200;

/** What holds a task back. Another's changes cannot be built on until they have landed. */
export function blockersOf(tasks: Tasks, task: TeamTask): TeamTask[] {
  return task.blockedBy
    .flatMap((id) => tasks.get(id) ?? [])
    .filter(
      ({ status, unlandedSince, owner }) =>
        status !== 'completed' || (unlandedSince !== undefined && owner !== task.owner),
    );
}

/** `hasChanges` is whether the actor's worktree holds work that has not landed. */
export function changeTask(
  team: Team,
  actor: string,
  change: TaskChange,
  hasChanges = false,
): TeamEvent[] {
  const before = change.id === undefined ? newTask(team) : taskIn(team.tasks, change.id);
  refuseIfNotTheirs(before, actor, change);
  if (change.status === 'deleted') return withoutTask(team, taskIn(team.tasks, before.id));

  const { status = before.status, blockedBy = before.blockedBy } = change;
  const named = change.owner === undefined ? before.owner : ownerNamed(team, change.owner);
  const task: TeamTask = {
    ...before,
    title: checkText(change.title ?? before.title, LONGEST_TITLE).replace(/\s+/g, ' '),
    description: checkText(change.description ?? before.description),
    owner: named ?? (change.status && status !== 'pending' ? actor : undefined),
    // Whoever is handed a task that another had begun must hear of it, and claim it.
    status:
      status === 'in_progress' && !change.status && named !== before.owner ? 'pending' : status,
    blockedBy: [...new Set(blockedBy)],
  };
  if (!task.title) throw refusal('A task needs a title.');
  if (change.blockedBy) refuseCycles(team.tasks, task);
  if (task.status !== before.status && task.status !== 'pending') refuseIfBlocked(team.tasks, task);
  if (change.status)
    task.unlandedSince = status === 'completed' && hasChanges ? Date.now() : undefined;
  return withNews(team, [task], actor);
}

/** The changes of the member's tasks that were completed by then are on the base. */
export function markLanded(team: Team, owner: string, at: number): TeamEvent[] {
  const landed = [...team.tasks.values()]
    .filter((task) => task.owner === owner && (task.unlandedSince ?? Infinity) <= at)
    .map((task) => ({ ...task, unlandedSince: undefined }));
  return withNews(team, landed);
}

/** The member leaves, and what it had not completed is free again. */
export function leave(team: Team, name: string, how: 'shutdown' | 'killed'): TeamEvent[] {
  const released = [...team.tasks.values()]
    .filter(({ owner, status }) => owner === name && status !== 'completed')
    .map((task): TeamEvent => ({
      type: 'task',
      task: { ...task, owner: undefined, status: 'pending' },
    }));
  return [{ type: 'left', name, how }, ...released];
}

export function taskIn(tasks: Tasks, id: number): TeamTask {
  const task = tasks.get(id);
  if (task) return task;
  throw CoppiceError.notFound`There is no task ${id}.`;
}

function newTask({ tasks, lastTaskId }: Team): TeamTask {
  if (tasks.size >= MOST_TASKS) throw refusal(`A team holds ${MOST_TASKS} tasks. Delete some.`);
  return { id: lastTaskId + 1, title: '', description: '', status: 'pending', blockedBy: [] };
}

function ownerNamed(team: Team, written: string): string | undefined {
  const name = plainName(written);
  return name === '' ? undefined : name === LEAD ? LEAD : team.activeMember(name).name;
}

function refuseIfNotTheirs(task: TeamTask, actor: string, change: TaskChange): void {
  if (actor === LEAD) return;
  const { id, owner = actor, status, blockedBy } = task;
  if (owner !== actor) throw refusal(`Task ${id} belongs to ${owner}. Take another.`);
  if (change.status === 'deleted') throw refusal('Only the lead deletes a task.');
  if (status === 'completed' && (change.status ?? status) !== status)
    throw refusal('Only the lead reopens a task.');
  if (change.id !== undefined && change.owner && plainName(change.owner) !== actor)
    throw refusal('Only the lead hands a task to someone else.');
  if (change.blockedBy && !blockedBy.every((each) => change.blockedBy?.includes(each)))
    throw refusal('Only the lead takes a dependency away.');
}

function refuseCycles(tasks: Tasks, task: TeamTask): void {
  // Each task that is reached, with the one that waits for it.
  const reached = new Map(task.blockedBy.map((id) => [id, task.id]));
  for (const [id] of reached) {
    if (id === task.id) {
      const cycle = [id];
      do cycle.unshift(reached.get(cycle[0] ?? id) ?? id);
      while (cycle[0] !== id);
      throw refusal(`Those tasks would wait for each other: ${cycle.join(' → ')}.`);
    }
    for (const next of taskIn(tasks, id).blockedBy) if (!reached.has(next)) reached.set(next, id);
  }
}

function refuseIfBlocked(tasks: Tasks, task: TeamTask): void {
  const blockers = blockersOf(tasks, task).map(
    ({ id, status }) => `task ${id} ${status === 'completed' ? 'has landed' : 'is completed'}`,
  );
  if (blockers.length > 0) throw refusal(`Task ${task.id} waits until ${blockers.join(' and ')}.`);
}

function withoutTask(team: Team, { id }: TeamTask): TeamEvent[] {
  const freed = [...team.tasks.values()]
    .filter(({ blockedBy }) => blockedBy.includes(id))
    .map((task) => ({ ...task, blockedBy: task.blockedBy.filter((each) => each !== id) }));
  return [{ type: 'task_deleted', id }, ...withNews(team, freed)];
}

/** With mail for those who can now begin something. It shares the line, so no crash parts them. */
function withNews(team: Team, changed: TeamTask[], actor?: string): TeamEvent[] {
  const after = new Map([...team.tasks, ...changed.map((task) => [task.id, task] as const)]);
  const isReady = (tasks: Tasks, task: TeamTask) =>
    task.status !== 'completed' && blockersOf(tasks, task).length === 0;
  const busy = [...after.values()].flatMap((task) => (isReady(after, task) && task.owner) || []);
  const idle = team.active.map(({ name }) => name).filter((name) => !busy.includes(name));
  const news = [...after.values()].flatMap((task) => {
    const before = team.tasks.get(task.id);
    const wasReady = before !== undefined && isReady(team.tasks, before);
    if (!isReady(after, task) || (wasReady && before.owner === task.owner)) return [];
    // A lead that lays out the work would otherwise wake everyone with each new task.
    const to = task.owner ? [task.owner] : before && !wasReady ? idle : [];
    const others = to.filter((name) => name !== actor);
    const whose = task.owner ? 'is yours, and can begin' : 'is free to be claimed';
    const text = `Task ${task.id} ${whose}: ${task.title}\n${task.description}`.trim();
    return others.length > 0 ? [letter(COPPICE, others, 'task_ready', text)] : [];
  });
  return [...changed.map((task): TeamEvent => ({ type: 'task', task })), ...news];
}
