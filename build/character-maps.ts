// PDF.js reads its character maps from files, so they go beside the bundle, with their licence.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const FOLDER = 'node_modules/pdfjs-dist/cmaps';

export function characterMaps(): Plugin {
  return {
    name: 'character-maps',
    generateBundle() {
      for (const name of readdirSync(FOLDER)) {
        const source = readFileSync(join(FOLDER, name));
        this.emitFile({ type: 'asset', fileName: `cmaps/${name}`, source });
      }
    },
  };
}
