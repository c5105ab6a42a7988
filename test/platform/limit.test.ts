import pLimit from 'p-limit';
import { expect, test, vi } from 'vitest';
import { withLimit } from '../../main/platform/limit';

test('an abort ends the wait for a turn at once, but not the work that has its turn', async () => {
  const limit = pLimit(1);
  const stop = new AbortController();
  let finish;
  const skipped = vi.fn();
  const running = withLimit(limit, () => new Promise((done) => (finish = done)), stop.signal);
  const waiting = withLimit(limit, skipped, stop.signal);
  const later = withLimit(limit, async () => 'later', new AbortController().signal);
  await vi.waitFor(() => expect(finish).toBeDefined());

  stop.abort(new Error('Stopped'));
  await expect(waiting).rejects.toThrow('Stopped');
  await expect(withLimit(limit, skipped, stop.signal)).rejects.toThrow('Stopped');
  finish('finished');

  expect(await Promise.all([running, later])).toEqual(['finished', 'later']);
  expect(skipped).not.toHaveBeenCalled();
});
