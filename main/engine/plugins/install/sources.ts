// Where a plugin is installed from, as the user writes it.
import { isAbsolute, resolve } from 'node:path';
import * as z from 'zod';
import { CoppiceError } from '../../../core/text/phrase';

export const source = z.discriminatedUnion('type', [
  /** `wanted` is a version or a tag. */
  z.object({ type: z.literal('npm'), name: z.string(), wanted: z.string() }),
  z.object({ type: z.literal('git'), url: z.string(), ref: z.optional(z.string()) }),
  z.object({ type: z.literal('path'), path: z.string() }),
]);

export type Source = z.infer<typeof source>;

const GIT_URL =
  /^(?:git\+)?((?:https?|ssh|git|file):\/\/[^\s#-][^#]*|\w[\w.-]*@\w[\w.-]*:[^\s#]+)(?:#(\w[\w./-]*))?$/;
const NPM_NAME = /^(?:npm:)?((?:@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*)(?:@([\w.+-]+))?$/i;

/** A path starts with a dot or is absolute, so that a folder cannot pass for a package of its name. */
export function parseSource(text: string, cwd: string | undefined): Source {
  if (isAbsolute(text) || (cwd && /^\.\.?($|[\\/])/.test(text)))
    return { type: 'path', path: resolve(cwd ?? '', text) };
  const [, url, ref] = GIT_URL.exec(text) ?? [];
  if (url) return { type: 'git', url, ref };
  const [, name, wanted = 'latest'] = NPM_NAME.exec(text) ?? [];
  if (name) return { type: 'npm', name, wanted };
  throw CoppiceError.usage`"${text.slice(0, 200)}" is not an npm package (NAME or NAME@VERSION), a git URL or a path such as ./my-plugin.`;
}

export function describeSource(given: Source): string {
  if (given.type === 'path') return given.path;
  if (given.type === 'npm')
    return given.wanted === 'latest' ? given.name : `${given.name}@${given.wanted}`;
  const url = given.url.replace(/\/\/[^/@]*:[^/@]*@/, '//');
  return given.ref ? `${url}#${given.ref}` : url;
}

/** The name of its folder: `@someone/coppice-plugin-lint` becomes `lint`. */
export function pluginNameOf(packageName: string): string {
  const name = packageName
    .replace(/\/+$/, '')
    .replace(/^.*[\\/:]/, '')
    .replace(/\.(git|[mc]?[jt]s)$/, '')
    .replace(/^coppice-plugin-(?=.)/, '')
    .replace(/[^\p{L}\p{N}_.-]+/gu, '-')
    .replace(/^[._-]+/, '')
    .slice(0, 80);
  if (!name || name === 'node_modules')
    throw CoppiceError.usage`"${packageName.slice(0, 200)}" gives no name for a plugin.`;
  return name;
}
