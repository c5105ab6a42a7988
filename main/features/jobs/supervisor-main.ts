// A process of its own, which runs one job, saves its output and records its end, whether or not
// Coppice is still there. If it is killed, the job ends with it.
import { wordsOf } from '../../core/text/phrase';
import { encoded } from '../../platform/phrases';
import { createProcessAccess } from '../../platform/processes/access';
import { runProcess } from '../../platform/processes/run';
import { knownKeys } from '../../platform/secrets/known-keys';
import { runJob } from './run';
import { JobStore } from './store';
import type { Charge, Receipt } from './supervisor';

async function keep({ folder, job, environment, shellPath, keys }: Charge): Promise<void> {
  if (job.sandbox === 'inside') throw new Error('A supervisor has no sandbox.');
  for (const [key, name] of keys) knownKeys.learn(name, key);
  const running = await runJob(new JobStore(folder), job, (signal) =>
    createProcessAccess({
      cwd: job.cwd,
      environment,
      shellPath,
      signal,
      confine: (command) => runProcess(command, command),
      leavesNothing: true,
    }),
  );
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    process.on(signal, () => running.stop('system'));
  }
}

function answer(receipt: Receipt): void {
  // Coppice may be gone by now.
  process.send?.(encoded(receipt), undefined, undefined, () => undefined);
}

process.on('message', (charge: Charge) => {
  keep(charge).then(
    () => answer({}),
    (error: unknown) => answer({ problem: wordsOf(error) }),
  );
});
