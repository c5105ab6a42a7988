// Session files as Claude Code and Codex write them.
export const CLAUDE_ID = '0b5e7a52-6f0e-4c57-9c5c-0d6f4d1a2b3c';
export const CLAUDE_FILE = `../.claude/projects/-shop/${CLAUDE_ID}.jsonl`;
const TIME = '2026-03-01T10:00:00.000Z';

export const asLines = (lines) =>
  lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join('');

/** Each line follows the one before it, unless it names its parent. */
export function claudeFile(cwd, lines) {
  let parentUuid = null;
  return asLines(
    lines.map((line, index) => {
      if (typeof line === 'string') return line;
      const whole = {
        parentUuid,
        uuid: `u${index}`,
        cwd,
        timestamp: TIME,
        isSidechain: false,
        ...line,
      };
      if (!whole.isSidechain) parentUuid = whole.uuid;
      return whole;
    }),
  );
}

export const user = (content, more) => ({
  type: 'user',
  message: { role: 'user', content },
  ...more,
});
export const reply = (id, block, more) => ({
  type: 'assistant',
  message: {
    id,
    role: 'assistant',
    model: 'claude-x',
    content: [typeof block === 'string' ? { type: 'text', text: block } : block],
  },
  ...more,
});
export const use = (id, command) => ({ type: 'tool_use', id, name: 'Bash', input: { command } });
export const result = (id, content, more) =>
  user([{ type: 'tool_result', tool_use_id: id, content }], more);

export const codexPath = (id) =>
  `../.codex/sessions/2026/03/01/rollout-2026-03-01T10-00-00-${id}.jsonl`;
export const codexFile = (meta, lines) =>
  asLines(
    [{ type: 'session_meta', payload: meta }, ...lines].map((line, ordinal) => ({
      timestamp: TIME,
      ordinal,
      ...line,
    })),
  );
export const item = (payload) => ({ type: 'response_item', payload });
export const said = (role, text) =>
  item({ type: 'message', role, content: [{ type: 'input_text', text }] });

/** A frame with a window of 128 KB and one block, which is stored as it is. */
export function inZstandard(text) {
  const head = Buffer.from('28b52ffd0038000000', 'hex');
  head.writeUIntLE((Buffer.byteLength(text) << 3) | 1, 6, 3);
  return Buffer.concat([head, Buffer.from(text)]);
}
