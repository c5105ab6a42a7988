import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { traceLines } from '../../../main/features/review/anchors';
import { answersIn } from '../../../main/features/review/message';
import { Agent, startAgent, startEngine } from '../../support/agent';
import { says } from '../../support/world';
import { follow, lines, put, startProject } from './repository';

async function comment(agent, line, text, spot = {}) {
  const params = { path: 'a.txt', line, quote: `line ${line}`, ...spot };
  const { threadId } = await agent.call('comments/begin', params);
  await agent.call('comments/add', { threadId, text });
  return threadId;
}

async function placesIn(agent) {
  const latest = await follow(agent, 'review');
  return () => latest()?.threads.map((it) => `${it.path}:${it.line}${it.outdated ? '?' : ''}`);
}

function projectFolderOf(world) {
  const projects = join(world.home, 'projects');
  return join(projects, readdirSync(projects)[0]);
}

test('a comment follows its line through edits, another encoding and a rename', async () => {
  const agent = await startAgent({ files: { 'a.txt': lines() } });
  await comment(agent, 10, 'Why?');
  const places = await placesIn(agent);
  const converted = `\n\n\n${lines()}`.replaceAll('\n', '\r\n  ');
  for (const [files, place] of [
    [{ 'a.txt': `new\nnew\n${lines()}` }, 'a.txt:12'],
    [{ 'a.txt': `new\n${lines({ 10: 'rewritten' })}` }, 'a.txt:11?'],
    [{ 'a.txt': iconv.encode(converted, 'utf16') }, 'a.txt:13'],
    [{ 'a.txt': null }, 'a.txt:10?'],
    [{ 'moved/b.txt': `new\n${lines()}` }, 'moved/b.txt:11'],
  ]) {
    put(agent.world.project, files);
    await expect.poll(places).toEqual([place]);
  }
});

test('a comment finds its line when the window was behind, or the checkpoints are gone', async () => {
  const first = await startAgent({ files: { 'a.txt': `new\n${lines()}` } });
  const { world } = first;
  await comment(first, 10, 'Why?');
  await expect.poll(await placesIn(first)).toEqual(['a.txt:11']);
  rmSync(join(projectFolderOf(world), 'checkpoints'), { recursive: true });
  world.write('a.txt', `1\n2\n3\n${lines()}`);
  await expect.poll(await placesIn(first)).toEqual(['a.txt:13']);
});

test.each([true, false])('comments go as one message, and are answered (git: %s)', async (git) => {
  const script = [
    says('**Comment 1:** Renamed.\n\nComment 2: It is unused.\n\nAnything else?'),
    says('Ok'),
  ];
  const files = { 'a.txt': lines({ 3: 'see @b.txt' }), 'b.txt': 'not asked for' };
  const first = await startAgent({ git, files, script });
  const { world } = first;
  const renamed = await comment(first, 3, 'Rename it.', { quote: 'see @b.txt' });
  await comment(first, 40, 'Why did this go?', { removed: true });
  const settled = await comment(first, 7, 'Never mind.');
  await first.call('comments/resolve', { threadId: settled, resolved: true });
  await first.engine.close();

  world.write('a.txt', `new\n${files['a.txt']}`);
  const agent = await Agent.open(world, await startEngine(world));
  const latest = await follow(agent, 'review');
  await agent.call('comments/send');
  const said = () => latest()?.threads.map(({ comments }) => comments.map(({ text }) => text));
  await expect
    .poll(said)
    .toEqual([['Rename it.', 'Renamed.'], ['Why did this go?', 'It is unused.'], ['Never mind.']]);
  const sent = agent.requests[0].userTexts.join();
  expect(sent).toMatch(/Comment 1 on a\.txt:4, at .*\nRename it\.\n\n.*removed line 40.*\nWhy did/);
  expect(sent).not.toMatch(/Never mind|not asked for/);
  expect(latest().reviewedAt !== null).toBe(git);
  await expect(agent.call('comments/send')).rejects.toThrow('No comment is waiting');

  await agent.ended();
  const teammate = agent.engine.connect({ role: 'owner', name: 'Ada' });
  await teammate.call('comments/add', { sessionId: agent.id, threadId: renamed, text: 'Shorter.' });
  await agent.call('comments/send');
  await agent.ended();
  expect(agent.requests[1].userTexts.at(-1)).toMatch(/1, continued, .*\nAda: Shorter\.\n\nWhen/);
});

test('comments go on waiting when no run can start', async () => {
  const agent = await startAgent({ api: null, files: { 'a.txt': lines() } });
  await comment(agent, 1, 'Why?');
  await expect(agent.call('comments/send')).rejects.toThrow(/model|provider/i);
  await expect.poll(await follow(agent, 'review')).toMatchObject({ threads: [{ unsent: 1 }] });
});

test('a comment is sent only once it reaches the model, by the button or from the composer', async () => {
  const script = [{ hang: true }, says('Comment 1: Because.')];
  const agent = await startAgent({ files: { 'a.txt': lines() }, script });
  const latest = await follow(agent, 'review');
  const states = () =>
    latest()?.threads.flatMap(({ comments }) =>
      comments.map((it) =>
        it.byAgent ? it.text : it.isQueued ? 'queued' : it.sentTo ? 'sent' : 'waits',
      ),
    );
  await agent.send('Work');
  await expect.poll(() => agent.requests).toHaveLength(1);
  const threadId = await comment(agent, 1, 'Why?');
  await agent.call('comments/send');
  await expect.poll(states).toEqual(['queued']);
  await expect(agent.call('comments/send')).rejects.toThrow('No comment is waiting');

  await agent.call('comments/add', { threadId, text: 'Why' });
  await agent.call('comments/send');
  await expect.poll(states).toEqual(['queued', 'queued']);
  await agent.call('queue/take', { messageId: agent.state.queue[1].id });
  await expect.poll(states).toEqual(['queued', 'waits']);
  const [{ text }] = await agent.call('session/stop');
  await expect.poll(states).toEqual(['waits', 'waits']);
  expect(latest().threads[0].unsent).toBe(2);

  await agent.run(text);
  await expect.poll(states).toEqual(['sent', 'Because.', 'waits']);
});

test('a worktree that takes an earlier name has none of its comments', async () => {
  const project = await startProject();
  const open = async () =>
    Agent.open(project.world, project.engine, { folder: await project.worktree('one') });
  await comment(await open(), 1, 'Why?');
  await project.call('worktree/remove', { name: 'one' });
  await expect.poll(await placesIn(await open())).toEqual([]);
});

test('bad input is refused, and a damaged record is left as it is', async () => {
  const agent = await startAgent({ files: { 'a.txt': lines() } });
  await expect(comment(agent, 1, 'x', { path: '../.gitconfig' })).rejects.toThrow('outside');
  await expect(comment(agent, 1, ' \n')).rejects.toThrow('empty');
  const threadId = await comment(agent, 1, 'Why?');
  await agent.call('comments/delete', { threadId });
  await expect(agent.call('comments/add', { threadId, text: 'x' })).rejects.toThrow('is gone');
  const folder = join(projectFolderOf(agent.world), 'reviews');
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.json')),
  );
  writeFileSync(file, '{"version": 2}');
  await expect(comment(agent, 1, 'x')).rejects.toThrow('newer Coppice');
  expect(readFileSync(file, 'utf8')).toBe('{"version": 2}');
});

test('a line that is still there is found, wherever it has gone', async () => {
  const text = fc.shuffledSubarray(Array.from({ length: 20 }, (_, index) => `statement ${index}`));
  await fc.assert(
    fc.asyncProperty(text, text, async (before, after) => {
      const placeOf = await traceLines(before, after);
      for (const [index, content] of before.entries()) {
        const { line, outdated } = placeOf(index + 1);
        expect(outdated).toBe(!after.includes(content));
        if (outdated) expect(line).toBeLessThanOrEqual(Math.max(1, after.length));
        else expect(after[line - 1]).toBe(content);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each(['Comment 2: Done.', '- **Comment 2**: Done.', '### Comment #2 (a.ts:4) — Done.'])(
  'the answer in %j is found',
  (reply) => expect([...answersIn(`As comment 1: says.\n${reply}`)]).toEqual([[2, 'Done.']]),
);
