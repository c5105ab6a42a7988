// A step of the build that makes the engine's bundle start faster, and changes nothing that it does.
import type { Plugin } from 'vite';

const NAMED = /^import (?:([\w$]+),? ?)?(?:\{([^}]*)\})? ?from "(node:[\w/]+)";$/gm;
const LATER = /\bimport\("(node:[\w/]+)"\)/g;
const PACKAGE = /\bimport\(("[\w@][^":]*")\)/g;

export function quickStart(): Plugin {
  return {
    name: 'quick-start',
    // An `import` of a built-in module runs every getter that it has, and so loads much of Node:
    // importing `node:http` loads all of undici.
    renderChunk: (code, _chunk, { format }) =>
      (format === 'cjs' ? code.replace(PACKAGE, 'importPackage($1)') : code)
        .replace(
          NAMED,
          (_line, whole: string | undefined, names: string | undefined, id: string) => {
            const patterns = [whole, names && `{${names.replaceAll(' as ', ': ')}}`].filter(
              Boolean,
            );
            return patterns
              .map((each) => `var ${each} = process.getBuiltinModule("${id}");`)
              .join(' ');
          },
        )
        .replace(LATER, 'Promise.resolve(process.getBuiltinModule("$1"))'),

    // With one other character in it, a file's text takes twice the memory, and must be decoded.
    generateBundle(_options, bundle) {
      const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
      for (const chunk of Object.values(bundle)) {
        if (chunk.type === 'chunk') chunk.code = chunk.code.replace(/[\x80-\uffff]/g, escaped);
      }
    },
  };
}
