import type { PluginApi, SessionHandle, View } from '../../core/plugin';
import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import { textResult, textView } from '../../core/text/results';

type Item = Extract<View, { type: 'checklist' }>['items'][number];

const KEY = 'tasks.checklist';
const TOOL = 'todo_write';
const MOST_ITEMS = 100;
const LONGEST_ITEM = 500;
const CLEARED = msg`The checklist is cleared.`;
const MARKS = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };

export function registerChecklist(api: PluginApi): void {
  api.registerTool<{ todos: Item[] }>({
    name: TOOL,
    description:
      'Keep a checklist (todo list) for work of 3+ steps. Send the whole list as each step ends.',
    parameters: {
      type: 'object',
      properties: {
        todos: {
          type: 'array',
          description: 'All steps, in order',
          items: {
            type: 'object',
            properties: {
              content: { type: 'string', description: 'The step' },
              status: { type: 'string', enum: Object.keys(MARKS), description: 'How far it is' },
            },
            required: ['content', 'status'],
          },
        },
      },
      required: ['todos'],
    },
    kind: 'read',
    summary: ({ todos }) => String(progressOf(todos)),
    execute({ todos }, { session }) {
      const items = checked(todos);
      keep(session, items);
      const text =
        items.length > 0 ? `Checklist saved: ${String(progressOf(items))}.` : String(CLEARED);
      return { ...textResult(text), view: { type: 'checklist', items } };
    },
  });

  // The tool touches nothing but the session, so even the mode that asks about reads need not.
  api.on('permission', ({ name, verdict }) =>
    name === TOOL && verdict.decision === 'ask' && verdict.source === 'mode'
      ? { verdict: { decision: 'allow', reason: 'It only keeps a checklist.' } }
      : undefined,
  );

  api.registerCommand({
    name: 'todos',
    description: msg`Show the agent's checklist, or clear it`,
    argumentHint: '[clear]',
    complete: () => [{ value: 'clear' }],
    run(argument, { session }) {
      if (argument && argument.toLowerCase() !== 'clear')
        throw new PhrasedError(msg`Use /todos, or /todos clear.`);
      if (argument) {
        keep(session, []);
        return textView(CLEARED);
      }
      const none = msg`There is no checklist. The agent keeps one for work of several steps.`;
      return textView(listed((session.getState(KEY) ?? []) as Item[]) || none);
    },
  });
}

function checked(todos: Item[]): Item[] {
  if (todos.length > MOST_ITEMS) {
    throw new Error(`A checklist holds at most ${MOST_ITEMS} steps. Join some, and send it again.`);
  }
  return todos.map(({ content, status }, index) => {
    const line = content.replace(/\s+/g, ' ').trim();
    if (line && line.length <= LONGEST_ITEM) return { content: line, status };
    throw new Error(`Step ${index + 1} must have 1 to ${LONGEST_ITEM} characters.`);
  });
}

function keep(session: SessionHandle, items: Item[]): void {
  session.setState(KEY, items);
  const isOpen = items.some(({ status }) => status !== 'completed');
  session.pin(KEY, isOpen ? `Your checklist, which ${TOOL} updates:\n${listed(items)}` : null);
}

function listed(items: Item[]): string {
  return items.map(({ content, status }) => `${MARKS[status]} ${content}`).join('\n');
}

function progressOf(items: Item[]): Words {
  const done = items.filter(({ status }) => status === 'completed');
  return msg`${done.length} of ${items.length} done`;
}
