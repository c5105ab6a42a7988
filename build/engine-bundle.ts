// What the two builds of the engine share: the desktop app's, and the command line's.
import type { MainViteConfig } from 'electron-vite';
import { plainFiles } from './plain-files';
import { quickStart } from './quick-start';

export function engineBundle(
  outDir: string,
  format: 'es' | 'cjs',
  input: Record<string, string>,
): MainViteConfig {
  const extension = format === 'es' ? 'js' : 'cjs';
  return {
    plugins: [quickStart(), plainFiles()],
    build: {
      outDir,
      // The command line runs on the user's own Node.
      target: 'node20.19',
      // One bundle starts much faster than hundreds of modules, so libraries are devDependencies.
      // Only `dependencies` stay outside it: those that find native code or programs beside their
      // own files, and CommonJS whose `module` entry is broken or differs from `main`.
      externalizeDeps: true,
      license: { fileName: 'third-party-licences.md' },
      rollupOptions: {
        input,
        // Side by side, so that every chunk finds the package's root the same way.
        output: {
          format,
          strict: true,
          entryFileNames: `[name].${extension}`,
          chunkFileNames: `[name]-[hash].${extension}`,
          comments: false,
          // Names stay, for the stacks in the log.
          minify: { compress: false, mangle: false },
        },
      },
    },
  };
}
