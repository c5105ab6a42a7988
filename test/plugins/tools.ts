// The built-in tools on real files and processes, without a model in between.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createFileAccess } from '../../main/platform/files/access';
import { encodingsIn } from '../../main/platform/files/declared-encodings';
import { Git } from '../../main/platform/git/git';
import bash from '../../main/plugins/bash';
import files from '../../main/plugins/files';
import search from '../../main/plugins/search';
import { createProcessAccess } from '../../main/platform/processes/access';
import { runProcess } from '../../main/platform/processes/run';
import { inWorker } from '../../main/platform/workers/pool';
import { SavedOutput } from '../../main/engine/log/saved-output';
import { harmlessVariables } from '../support/world';

const tools = new Map();
for (const plugin of [bash, files, search]) {
  plugin({ registerTool: (tool) => tools.set(tool.name, tool), experimental: { inWorker } });
}

export function toolbox(
  contents = {},
  { mayRead = () => true, environment, encodings, ...scope } = {},
) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'coppice-')));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  const stop = new AbortController();
  const { signal } = stop;
  const state = new Map();
  const git = new Git(cwd, { ...harmlessVariables(), HOME: cwd });
  const encodingsOf = encodingsIn({ git, configuration: { settings: { encodings } } });
  const context = {
    cwd,
    signal,
    resultLimit: 30_000,
    documentPages: 0,
    session: { getState: (key) => state.get(key), setState: (key, value) => state.set(key, value) },
    files: {
      ...createFileAccess({ cwd, signal, mayRead: async (path) => mayRead(path), encodingsOf }),
      mayHideSecrets: async () => false,
    },
    processes: createProcessAccess({
      cwd,
      signal,
      environment: { ...harmlessVariables(), HOME: cwd, ...environment },
      confine: (command) => runProcess(command, command),
      ...scope,
    }),
    progress: () => undefined,
    collectOutput: () => new SavedOutput(join(cwd, 'outputs'), 30_000),
  };
  const box = {
    context,
    git,
    tools,
    stop: () => stop.abort(),
    path: (path) => join(cwd, path),
    bytes: (path) => readFileSync(join(cwd, path)),
    text: (path) => box.bytes(path).toString(),
    put(path, content) {
      mkdirSync(dirname(box.path(path)), { recursive: true });
      writeFileSync(box.path(path), content);
    },
    execute: (name, args) => tools.get(name).execute(args, context),
    /** What the model would be told. */
    run: (name, args) =>
      box.execute(name, args).then(
        ({ content }) => content[0].text,
        (error) => error.message,
      ),
    async edit(path, old_string, new_string, more = {}) {
      await box.run('read', { path });
      return box.run('edit', { path, old_string, new_string, ...more });
    },
  };
  for (const [path, content] of Object.entries(contents)) box.put(path, content);
  return box;
}

/** A zombie counts as gone: in a container, nobody may ever collect it. */
export function isRunning(pid) {
  try {
    if (process.platform !== 'linux') return process.kill(Number(pid), 0);
    return !/\) Z /.test(readFileSync(`/proc/${Number(pid)}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
