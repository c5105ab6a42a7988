import { expect, test } from 'vitest';
import { addUsage, NO_USAGE } from '../../main/core/messages';
import { startAgent } from '../support/agent';

const sse = (data) => `data: ${JSON.stringify(data)}\n\n`;
const chunk = (delta, finish_reason = null) => sse({ choices: [{ delta, finish_reason }] });

test("the provider's own cost is kept, and summed only where both sides have one", async () => {
  const usage = { prompt_tokens: 5, completion_tokens: 1, cost: 0.25 };
  const raw = [chunk({ content: 'Hi' }, 'stop'), sse({ usage })];
  const agent = await startAgent({ script: [{ raw }] });
  await agent.run('Go');
  const reported = agent.events.find(({ type }) => type === 'reply_end').usage;
  expect(addUsage(reported, reported).cost).toBe(0.5);
  expect(addUsage(NO_USAGE, reported)).not.toHaveProperty('cost');
});
