import { isAbsolute, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import type { ToolContext } from '../../core/plugin';

export function leftOutNote(count: number): string | undefined {
  return count > 0
    ? `[Left out as credentials or by a read rule: ${count} ${count > 1 ? 'files' : 'file'}.]`
    : undefined;
}

/** A path as the model should see it: relative if it lies in the agent's folder. */
export function shownPath(path: string, { cwd }: ToolContext): string {
  const route = relative(cwd, path);
  return route.split(sep)[0] === '..' || isAbsolute(route) ? path : route.replaceAll(sep, '/');
}

/**
 * Tests absolute paths against a glob, which is relative to the searched folder or the agent's.
 * ripgrep's own `--glob` would not do, since it overrides the ignore files.
 */
export function globMatcher(pattern: string, path: string | undefined, context: ToolContext) {
  const negated = pattern.startsWith('!');
  const positive = pattern
    .slice(negated ? 1 : 0)
    .replace(/^\.\//, '')
    .normalize();
  const matches = picomatch(positive.includes('/') ? positive : `**/${positive}`, { dot: true });
  const bases = [context.files.resolve(path || '.'), context.cwd];
  return (file: string) => {
    const routes = isAbsolute(positive) ? [file] : bases.map((base) => relative(base, file));
    return negated !== routes.some((route) => matches(route.replaceAll(sep, '/').normalize()));
  };
}
