// `${NAME}` and `${NAME:-default}` in a server's settings, and which values are to be masked.
import type { PluginHost } from '../../core/plugin';
import { msg, PhrasedError } from '../../core/text/phrase';

const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g;
export const SOUNDS_SECRET = /(key|token|secret|password|(^|_)pat|auth|authorization|cookie)$/i;
// A masked value is hidden wherever it occurs, so a path or an ordinary word must not count.
const LOOKS_SECRET = [
  /^\w[\w+]*:\/\/[^/@\s]*:[^/@\s]+@/,
  /^(?![~/]|\w:\\).*(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i,
];
const LONGEST_LOOKED_AT = 500;

/** `key` is the name of the variable or header that the text is the value of. */
export type Expand = (text: string, key?: string) => string;

/** Fills in nothing, and only notes what is to be masked. */
export function literal(host: PluginHost): Expand {
  return (text, key = '') => {
    if (SOUNDS_SECRET.test(key)) host.keepSecret(key, text.trim().replace(/^\w+ +/, ''));
    return text;
  };
}

/** The result throws if a variable is not set. */
export function expander(host: PluginHost, workspaceFolder: string): Expand {
  const inherited = host.environment();
  const given = new Map(Object.entries({ workspaceFolder, userHome: host.folders.user }));
  return (text, key = '') => {
    const expanded = text.replace(REFERENCE, (_reference, name: string, fallback?: string) => {
      const value = given.get(name) ?? host.variable(name) ?? inherited[name];
      if (!value && fallback !== undefined) return fallback;
      if (value === undefined) {
        const remedy = msg`Set it in the environment, or in .env in ${host.folders.home}`;
        throw new PhrasedError(msg`the variable ${name} is not set. ${remedy}`);
      }
      const looksSecret = LOOKS_SECRET.some((form) => form.test(value.slice(0, LONGEST_LOOKED_AT)));
      if (SOUNDS_SECRET.test(name) || looksSecret) host.keepSecret(name, value.trim());
      return value;
    });
    return literal(host)(expanded, key);
  };
}
