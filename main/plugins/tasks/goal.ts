import type { CommandResult, PluginApi, SessionHandle, Tool } from '../../core/plugin';
import { msg, PhrasedError } from '../../core/text/phrase';
import { noteBlock, textResult, textView } from '../../core/text/results';

interface Goal {
  text: string;
  status: 'active' | 'paused' | 'done';
}

const KEY = 'tasks.goal';
const TOOL = 'goal';
const LONGEST_GOAL = 4000;
const LEAD = "The session's goal";
const STANDINGS = {
  active: `is this. Work toward it. When it is reached, say so, and call ${TOOL} with the action "done"`,
  paused: 'is paused. Do not work on it until the user resumes it',
  done: 'is reached. Work on it no more',
};
const HEADINGS = { active: msg`Goal`, paused: msg`Paused goal`, done: msg`Finished goal` };
const VERBS = {
  pause: msg`Set it aside`,
  resume: msg`Go on with it`,
  done: msg`Mark it as reached`,
  clear: msg`Remove it`,
};
const NO_GOAL = msg`This session has no goal. Set one with /goal and its text.`;

const tool: Tool<{ action: 'set' | 'done'; text?: string }> = {
  name: TOOL,
  description: "Set or finish the session's goal: an aim of the user's that spans many turns.",
  parameters: {
    type: 'object',
    properties: {
      action: {
        type: 'string',
        enum: ['set', 'done'],
        description: 'set replaces any earlier goal',
      },
      text: { type: 'string', description: 'For set: the goal' },
    },
    required: ['action'],
  },
  kind: 'read',
  seldomUsed: true,
  // A subagent has a task instead, but the user may give a member of a team a goal.
  availableTo: (session) => !session.parent || goalOf(session) !== null,
  summary: ({ action, text }) => (action === 'set' && text ? text : action),
  execute({ action, text = '' }, { session }) {
    const goal = action === 'set' ? newGoal(text) : finished(goalOf(session));
    keep(session, goal);
    return textResult(action === 'set' ? 'The goal is set.' : 'The goal is finished.');
  },
};

function newGoal(given: string): Goal {
  const text = given.trim();
  if (text && text.length <= LONGEST_GOAL) return { text, status: 'active' };
  throw new Error(`Give the goal in "text", in 1 to ${LONGEST_GOAL} characters.`);
}

function finished(goal: Goal | null): Goal {
  if (!goal) throw new Error('This session has no goal.');
  return { ...goal, status: 'done' };
}

export function registerGoal(api: PluginApi): void {
  api.registerCommand({
    name: 'goal',
    description: msg`Set a goal that the agent keeps in mind, or pause, resume or finish it`,
    argumentHint: '[text|pause|resume|done|clear]',
    complete: (_typed, { session }) =>
      goalOf(session)
        ? Object.entries(VERBS).map(([value, description]) => ({ value, description }))
        : [],
    run: (argument, { session }) => runCommand(argument, session),
  });

  api.registerTool(tool);
  // The tool touches nothing but the session, so even the mode that asks about reads need not.
  api.on('permission', ({ name, verdict }, { session }) => {
    if (name !== TOOL || verdict.decision !== 'ask' || verdict.source !== 'mode') return;
    // A plugin's own tool of this name may do anything.
    const listed = api.experimental.listTools(session).find((each) => each.name === name);
    if (listed?.kind !== 'read') return;
    return { verdict: { decision: 'allow', reason: 'It only keeps the goal.' } };
  });

  // An agent that is told to finish its goal should not have to look for the tool.
  api.on('before_request', (_event, { session }) => {
    if (goalOf(session)?.status !== 'active') return;
    if (api.experimental.listTools(session).some(({ name, deferred }) => name === TOOL && deferred))
      api.experimental.loadTools(session, [TOOL]);
  });

  api.on('user_prompt', ({ content }, { session }) => {
    const news = untold(session);
    return news ? { content: [...content, noteBlock(news)] } : undefined;
  });
  // Without results the run is about to end, and a note would make it go on.
  api.on('turn_end', ({ results }, { session }) => {
    const news = results.length > 0 && untold(session);
    if (news) session.inject(news);
  });
}

function runCommand(argument: string, session: SessionHandle): CommandResult {
  const verb = argument.toLowerCase();
  if (verb && !Object.hasOwn(VERBS, verb)) {
    if (argument.length > LONGEST_GOAL)
      throw new PhrasedError(
        msg`A goal holds at most ${LONGEST_GOAL.toLocaleString('en')} characters. Send the details as a message.`,
      );
    keep(session, { text: argument, status: 'active' });
    return { prompt: argument };
  }
  const goal = goalOf(session);
  if (!goal && verb) throw new PhrasedError(NO_GOAL);
  if (!goal) return textView(NO_GOAL);
  if (verb === 'clear') {
    keep(session, null);
    return textView(msg`The goal is cleared.`);
  }
  const status = verb === 'pause' ? 'paused' : verb === 'done' ? 'done' : 'active';
  if (verb) keep(session, { ...goal, status });
  if (verb === 'resume') return { prompt: 'Go on with the goal.' };
  return textView(msg`${HEADINGS[verb ? status : goal.status]}: ${goal.text}`);
}

function goalOf(session: SessionHandle): Goal | null {
  return (session.getState(KEY) ?? null) as Goal | null;
}

function keep(session: SessionHandle, goal: Goal | null): void {
  session.setState(KEY, goal);
  session.pin(KEY, goal && goal.status !== 'done' ? noteOn(goal) : null);
}

function noteOn(goal: Goal | null): string {
  // The agent may have copied the goal from a file, and it must not end the note.
  const text = goal?.text.replace(/<(\/?note>)/gi, '‹$1');
  return goal ? `${LEAD} ${STANDINGS[goal.status]}:\n${text}` : `${LEAD} is withdrawn.`;
}

/** Read off the conversation itself, so that it holds after a resume, a rewind or a compaction. */
function untold(session: SessionHandle): string | undefined {
  if (session.getState(KEY) === undefined) return undefined;
  const goal = goalOf(session);
  const last = session
    .messages()
    .flatMap((message) => (message.role === 'user' ? message.content : []))
    .flatMap((block) => (block.type === 'text' && block.hidden ? block.text : []))
    .findLast((text) => text.startsWith(`<note>${LEAD}`));
  if (last === undefined && goal?.status !== 'active') return undefined;
  return last === `<note>${noteOn(goal)}</note>` ? undefined : noteOn(goal);
}
