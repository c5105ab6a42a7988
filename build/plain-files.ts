// Electron's `fs` takes every `*.asar` file for a folder, a project's too. So the engine's own code
// gets Electron's `original-fs`, which is Node's as it was. What reads from the app's archive asks
// for `process.getBuiltinModule('node:fs')`, or is a library.
import { resolve } from 'node:path';
import { normalizePath, type Plugin } from 'vite';

const ENGINE = `${normalizePath(resolve('main'))}/`;
const IMPORT = /(?<=\bfrom )(['"])node:fs(\/promises)?\1/g;
const STAND_IN = /^node:fs_original/;
const LOADED = /require\("node:fs_original(\/promises)?"\)/g;

export function plainFiles(): Plugin {
  return {
    name: 'plain-files',
    transform: (code, id) =>
      id.startsWith(ENGINE) ? code.replace(IMPORT, '"node:fs_original$2"') : undefined,
    resolveId: {
      order: 'pre',
      handler: (id) => (STAND_IN.test(id) ? { id, external: true } : undefined),
    },
    renderChunk(code, { fileName }) {
      const loading =
        'process.getBuiltinModule(process.versions.electron ? "original-fs$1" : "node:fs$1")';
      const rewritten = code.replace(LOADED, loading);
      if (rewritten.includes('node:fs_original'))
        this.error(`${fileName} would not start. Import what it needs of node:fs by name.`);
      return rewritten;
    },
  };
}
