import { expect, test } from 'vitest';
import { Agent, startAgent, startEngine } from '../../support/agent';
import { sandboxWorks } from '../../support/sandbox';
import { calls } from '../../support/world';

const marksOf = ({ rows }) => rows.filter(({ kind }) => kind === 'tool').map((row) => row.sandbox);

test.runIf(sandboxWorks)(
  'a row is marked if its command has run outside the sandbox, and stays so',
  async () => {
    const outside = { command: 'touch out', unsandboxed: true };
    const agent = await startAgent({
      git: false,
      settings: { sandbox: { strict: true } },
      script: [
        calls('bash', { command: 'touch in' }),
        calls('job_start', { command: 'touch in' }),
        calls('bash', outside),
        calls('bash', outside),
        calls('job_start', outside),
      ],
    });
    await agent.send('Go');
    for (const decision of ['deny', 'allow', 'allow']) await agent.answer(decision);
    await agent.ended();
    const marks = [undefined, undefined, undefined, 'outside', 'outside'];
    expect(marksOf(agent)).toEqual(marks);
    await agent.engine.close();
    const engine = await startEngine(agent.world);
    expect(marksOf(await Agent.open(agent.world, engine, { latest: true }))).toEqual(marks);
  },
);
