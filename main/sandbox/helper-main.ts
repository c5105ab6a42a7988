// A process of its own, since sandbox-runtime keeps its settings in globals and works
// synchronously. It builds each command's wrapper and runs the proxy; the engine does the rest.
// Tests run this file as it is, so it takes only types from the rest of the code.
import { access } from 'node:fs/promises';
import { SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import type { FromHelper, ToHelper } from './messages';

const waiting = new Map<number, (allowed: boolean) => void>();
let questions = 0;

function tell(message: FromHelper): void {
  if (process.connected) process.send?.(message);
}

function ask({ host, port }: { host: string; port: number | undefined }): Promise<boolean> {
  return new Promise((resolve) => {
    waiting.set(++questions, resolve);
    tell({ type: 'question', id: questions, host, port });
  });
}

async function wrap(script: string, config: SandboxRuntimeConfig): Promise<string> {
  if (!SandboxManager.isSandboxingEnabled()) await SandboxManager.initialize(config, ask);
  // On Linux, to guard a path that is missing it would put an empty file there for all to see.
  const guarded = config.filesystem.denyWrite;
  const found = await Promise.allSettled(
    guarded.map((entry) => access(typeof entry === 'string' ? entry : entry.path)),
  );
  const denyWrite = guarded.filter(
    (_, index) => process.platform !== 'linux' || found[index]?.status === 'fulfilled',
  );
  SandboxManager.updateConfig({ ...config, filesystem: { ...config.filesystem, denyWrite } });
  return SandboxManager.wrapWithSandbox(script);
}

process.on('message', (message: ToHelper) => {
  if (message.type === 'wrap') {
    wrap(message.script, message.config).then(
      (line) => tell({ type: 'wrapped', line }),
      (error: Error) => tell({ type: 'failed', problem: error.message }),
    );
  } else if (message.type === 'answer') {
    waiting.get(message.id)?.(message.allowed);
    waiting.delete(message.id);
  } else SandboxManager.cleanupAfterCommand();
});

// The channel closes however the engine ends, also when it is killed. On its way out,
// sandbox-runtime ends its relay and removes its sockets.
if (!process.connected) process.exit(0);
process.on('disconnect', () => process.exit(0));
