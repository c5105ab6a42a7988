// Names that every provider accepts. They depend on neither order nor timing, since rules and
// saved sessions refer to them.
import { createHash } from 'node:crypto';

const LONGEST_NAME = 64;
const LONGEST_SERVER = 40;
const DIGEST_LENGTH = 8;

const plain = (name: string) => name.replace(/[^\w-]/gu, '_');

/** `mcp__SERVER__` for each. A server's part has no `__`, so no two can spell the same tool. */
export function serverPrefixes(names: string[]): Map<string, string> {
  const tidy = (name: string) => plain(name).replace(/_+/g, '_').replace(/^_|_$/g, '');
  const parts = apart(names, LONGEST_SERVER, tidy);
  return new Map([...parts].map(([name, part]) => [name, `mcp__${part}__`]));
}

export function toolNames(prefix: string, names: string[]): Map<string, string> {
  return prefixed(prefix, apart(names, LONGEST_NAME - prefix.length, plain));
}

/** Commands know no letter case. */
export function commandNames(prefix: string, names: string[]): Map<string, string> {
  const tidy = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}_-]/gu, '_');
  return prefixed(prefix.toLowerCase(), apart(names, LONGEST_NAME, tidy));
}

export function argumentNames(names: string[]): Map<string, string> {
  // The validator would find `constructor` and its like in every object.
  return apart(names, LONGEST_NAME, (name) =>
    name in {} ? `${name}_` : name.replace(/[^\w.-]/gu, '_'),
  );
}

function prefixed(prefix: string, names: Map<string, string>): Map<string, string> {
  return new Map([...names].map(([name, part]) => [name, prefix + part]));
}

/** A name that is fine stays. One that is too long, or not its own once tidied, gets a digest. */
function apart(names: string[], longest: number, tidy: (name: string) => string) {
  const tidied = [...new Set(names)].sort().map((name) => [name, tidy(name)] as const);
  const claims = new Map<string, number>();
  for (const [, form] of tidied) claims.set(form, (claims.get(form) ?? 0) + 1);
  const result = new Map<string, string>();
  for (const [name, form] of tidied) {
    const isOwn = name === form || (claims.get(form) === 1 && /[\p{L}\p{N}]/u.test(form));
    let chosen = isOwn && form && form.length <= longest ? form : undefined;
    for (let round = 0; chosen === undefined; round++) {
      const digest = createHash('sha256').update(`${round} ${name}`).digest('hex');
      const start = form.slice(0, longest - DIGEST_LENGTH - 1).replace(/_+$/, '');
      const marked = [start, digest.slice(0, DIGEST_LENGTH)].filter(Boolean).join('_');
      if (!claims.has(marked)) chosen = marked;
    }
    claims.set(chosen, claims.get(chosen) ?? 1);
    result.set(name, chosen);
  }
  return result;
}
