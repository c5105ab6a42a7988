// The process that starts git for a busy engine. See launcher.ts.
import { execute, type Executed, type Execution } from './execute.ts';

/** Without an execution, the one with that id is to be ended. */
export interface ToLauncher {
  id: number;
  execution?: Execution;
}

export type FromLauncher =
  'ready' | { id: number; executed: Executed } | { id: number; problem: string };

const running = new Map<number, AbortController>();
const tell = (message: FromLauncher) => void process.send?.(message, () => undefined);

process.on('message', ({ id, execution }: ToLauncher) => {
  if (!execution) return running.get(id)?.abort();
  const stopper = new AbortController();
  running.set(id, stopper);
  void execute(execution, stopper.signal)
    .then(
      (executed) => tell({ id, executed }),
      (error: Error) => tell({ id, problem: error.message }),
    )
    .finally(() => running.delete(id));
});

// These reach a whole group of processes, and the engine still needs git to wind down.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => undefined);
// The channel closes however the engine ends, also when it is killed.
if (!process.connected) process.exit(0);
process.on('disconnect', () => process.exit(0));
tell('ready');
