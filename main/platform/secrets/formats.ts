// Finds the secrets in files that mix them with settings. It works on the text and not on what a
// parser makes of it, since a token in a comment, or in a file with a slip in it, is as secret.
import { PROJECT_SETTINGS } from './catalogue';
import {
  hostIn,
  isReference,
  merged,
  passwordsInUrls,
  textOf,
  tokensOfKnownMake,
  type Span,
} from './spans';
import { bundlerHost, registryKey, secretsInVariable } from './token-variables';

type Owner = Omit<Span, 'start' | 'end'>;
type Finder = (text: string) => Span[];

const QUOTED = String.raw`"""(?<a>[^]{0,9999}?)"""|"(?<b>(?:[^"\\\r\n]|\\.)*)"|'(?<c>[^'\r\n]*)'`;
const LINE_END = String.raw`(?:[ \t]+[#;]|[ \t]*$)`;
const TO_LINE_END = String.raw`(?:${QUOTED}|(?<d>\S(?:.*?\S)??)(?=${LINE_END}))`;
const WORD = String.raw`(?:${QUOTED}|(?<d>[^\s,}][^\s,]*))`;
const SECRET_NAME = String.raw`(?:password|passwd|passphrase|(?<!by|com)pass|pwd|(?<!com|ex)pat|secret|token|(?:api|access|secret|private|signing|memory|publish)[._-]?key)`;
/** Finding a secret's host reads the text again. Secrets past this many are found without one. */
const MOST_WITH_HOSTS = 200;
/** `NAME=value`, `"NAME": "value"` and fish's `set -x NAME value`, unless the value is computed. */
const ASSIGNMENT =
  /\b([A-Za-z_]\w{2,99})(?:"?[ \t]*[=:][ \t]*|(?<=\bset -\w{1,9} \w{1,99})[ \t]+)(?:"?\$\{\w+:?-([^\s"'$`}]+)\}|"((?![$`])(?:[^"\\\r\n]|\\.)+)"|'([^'\r\n]+)'|["']?((?![$`(])(?:\\ |[^\s"'])+))/dg;
/** Libraries have names such as `jsonwebtoken`, under which Gradle's properties give a version. */
const VERSION = /^v?\d{1,4}(?:\.\d{1,4}){1,3}(?:[.+-][A-Za-z][\w.-]{0,15})?$/;
const NPM_REGISTRY = 'registry.npmjs.org';

const FINDERS = {
  // Private keys are found in every format.
  key: () => [],

  urls: (text) => values(text, String.raw`/t/(?<d>[\w-]{8,})(?=/)`),

  npm(text) {
    const usual = hostIn(/^[ \t]*"?registry\b.*/m.exec(text)?.[0]) ?? NPM_REGISTRY;
    // Yarn 1 has a space for the equals sign. That counts on a line of two words, and not in prose.
    const space = String.raw`(?<=^[ \t#;]{0,99}\S{1,999})[ \t]+(?=["']|\S+${LINE_END})`;
    const key = String.raw`(?<name>_authToken|_auth|_password)["']?(?:[ \t]*=[ \t]*|${space})`;
    return values(text, key + TO_LINE_END, ({ index, groups }) => ({
      host: hostIn(lineBefore(text, index)) ?? usual,
      encoding: groups?.name === '_password' ? 'base64' : undefined,
    }));
  },

  yarn(text) {
    const token = String.raw`npmAuth(?:Token|Ident)["']?[ \t]*:\s*(?:[>|]-?\s+)?${WORD}`;
    return values(text, token, ({ index }) => ({ host: yarnHost(text, index) }));
  },

  toml: (text) =>
    values(text, String.raw`\b${SECRET_NAME}["']?[ \t]*=[ \t]*(?:${QUOTED})`, ({ index }) => {
      const line = lineBefore(text, index) + (/.*/.exec(text.slice(index))?.[0] ?? '');
      const table = blockAround(text, index, /^[ \t]*(?:\[|credentials\b)/gm);
      const [, name] = /^\s*\[(?:registries|http-basic)\."?([^\]"]+)/.exec(table) ?? [];
      const [, terraform] = /^\s*credentials\s+"([\w.-]+)"/.exec(table) ?? [];
      const crates = /^\s*\[registry\]/.test(table) ? 'crates.io' : undefined;
      const host = hostIn(line) ?? terraform ?? crates ?? hostIn(table);
      return { host, registry: name && registryKey(name) };
    }).concat(poetryTokens(text)),

  netrc(text) {
    const secret = String.raw`(?<!\S)(?:password|account)\s+(?:"(?<b>(?:[^"\\]|\\.)*)"|(?<d>\S+))`;
    return values(text, secret, ({ index }) => {
      const entry = blockAround(text, index, /(?<!\S)(?:machine|default)(?!\S)/g);
      return { host: /^machine\s+([\w.-]+)/.exec(entry)?.[1]?.toLowerCase() };
    });
  },

  json(text) {
    const field = String.raw`"(?!username")(?<name>[^"\r\n]{1,255})"\s*:\s*"(?<b>(?:[^"\\]|\\.)*)"`;
    return values(text, field, (match) => {
      const before = text.slice(0, match.index + match[0].indexOf(':'));
      return { host: [...before.matchAll(/"([\w-]+\.[\w.-]+)"\s*(?::|$)/g)].at(-1)?.[1] };
    });
  },

  maven(text) {
    const hosts = registryHosts(text);
    const element = String.raw`<(?:[\w.-]{0,99}(?:password|passphrase|token|secret)|name>[\w-]{0,99}(?:authorization|token|key)</name>\s*<value)>\s*`;
    const content = String.raw`(?:(?:Bearer|Basic) )?(?:<!\[CDATA\[(?<a>[^]{0,9999}?)\]\]>|(?<d>[^<]*[^<\s]))`;
    return values(text, element + content, ({ index }) => {
      const server = blockAround(text, index, /<\/?(?:server|proxy|profile)>/g);
      const id = server.startsWith('<server>') ? /<id>\s*([^<\s]+)/.exec(server)?.[1] : undefined;
      const registry = id && registryKey(id);
      return { host: registry && hosts.get(registry), registry };
    });
  },

  nuget: (text) => [
    ...values(text, String.raw`key=["'][\w.]{0,99}Password["']\s+value=(?:${QUOTED})`),
    ...values(text, String.raw`value=(?:${QUOTED})\s+key=["'][\w.]{0,99}Password["']`),
    ...values(text, String.raw`key="(?<name>https?://[^"]+)"\s+value=(?:${QUOTED})`, (match) => ({
      host: hostIn(match.groups?.name),
    })),
  ],

  properties: (text) =>
    values(
      text,
      String.raw`(?:${SECRET_NAME}|gpr\.key|^[ \t-]*u(?:ser)?(?=.*:)|authorization)(?:[ \t]*[=:][ \t]*|(?<=^[ \t]*[\w.-]{1,99})[ \t]+(?![=:]))(?<d>(?:\\\r?\n|.)*\S)`,
    ).filter((span) => {
      const value = textOf(span, text);
      const isVersion = VERSION.test(value) && !/pass|pwd/i.test(lineBefore(text, span.start));
      return !isVersion && !/^(?:true|false)$/.test(value);
    }),

  bundler: (text) =>
    [...text.matchAll(/^[ \t#]*["']?(BUNDLE_\S+?)["']?[ \t]*:[ \t]+["']?([^\r\n"']*)/dgm)].flatMap(
      ({ 1: name = '', 2: value = '', indices }) => {
        const [start = 0, end = 0] = indices?.[2] ?? [];
        const host = bundlerHost(name);
        return host ? [{ start: start + value.indexOf(':') + 1, end, host }] : [];
      },
    ),

  git(text) {
    const owner = ({ index }: RegExpExecArray) => ({
      host: hostIn(/.*/.exec(blockAround(text, index, /^[ \t]*\[/gm).trimStart())?.[0]),
    });
    const header = String.raw`extraheader[ \t]*=[ \t]*"?[\w-]{0,99}(?:authorization|token|key|cookie)[ \t]*:[ \t]*(?:(?:basic|bearer|token)[ \t]+)?(?<d>[^"\r\n]*[^"\s])`;
    const setting = String.raw`(?:password|pass|token|secret)[ \t]*=[ \t]*(?:${QUOTED}|(?<d>[^\s;"'\\]+))`;
    return [...values(text, header, owner), ...values(text, setting, owner)];
  },

  shell: secretsInAssignments,
} satisfies Record<string, Finder>;

export type Format = keyof typeof FINDERS;

/** The format of a file that mixes secrets with settings in whatever folder it is. */
export function formatOf(path: string): Format | undefined {
  const name = `/${path.replaceAll('\\', '/').toLowerCase()}`;
  if (/\/\.git\/(?:modules|worktrees)\/.+\/config(?:\.worktree)?$/.test(name)) return 'git';
  if (KEY_FILE.test(name)) return 'key';
  return BY_NAME.find(([end]) => name.endsWith(end))?.[1];
}

// The last two are what Google Cloud and Firebase call the keys that they hand out.
const KEY_FILE =
  /\.(?:pem|key|p8)$|\/id_(?:rsa|dsa|ecdsa|ed25519)\w*$|(?:service.?account|credentials|key|-[\da-f]{12}|adminsdk[\w-]*)\.json$/;
const BY_NAME = Object.entries(PROJECT_SETTINGS).flatMap(([format, names]) =>
  names.map((name) => [`/${name.toLowerCase()}`, format as Format] as const),
);

/** In the order of the text, and apart from each other. */
export function secretsIn(format: Format, text: string): Span[] {
  return merged(candidates(format, text).filter((span) => !isReference(textOf(span, text))));
}

/** The variables that the file takes secrets from, as `_authToken=${MY_TOKEN}` does. */
export function variablesIn(format: Format, text: string): (Owner & { name: string })[] {
  return candidates(format, text).flatMap(({ start, end, ...owner }) => {
    const value = text.slice(start, end);
    const name = isReference(value) && /^(?:\$\{?(?:env\.)?|%)(\w+)/.exec(value)?.[1];
    return name ? [{ name, ...owner }] : [];
  });
}

/**
 * The hosts of the registries that a file names, by `Span.registry`: Cargo's config, Maven's
 * settings or a POM, and the indexes of uv and Poetry.
 */
export function registryHosts(text: string): Map<string, string> {
  const blocks = text.split(/^(?=[ \t]*\[)|(?=<(?:mirror|\w*[rR]epository|server)>)/m);
  const name =
    /^[ \t]*\[(?:registries|repositories)\."?([^\]"]+)|^name *= *["'](.+)["']|<id>\s*([^<\s]+)/m;
  const named = blocks.flatMap((block) => {
    const key = name.exec(block)?.slice(1).find(Boolean);
    const host = hostIn(/(?:^[ \t]*(?:index|url) *=|<url>\s*).*/m.exec(block)?.[0]);
    return key && host ? [[registryKey(key), host] as const] : [];
  });
  return new Map(named);
}

function candidates(format: Format, saved: string): Span[] {
  // The text may be UTF-8 read as Latin-1, where \xa0 is a pasted no-break space or part of a letter.
  const text = saved
    .replace(/^(?:\ufeff|\xef\xbb\xbf)|\xc2\xa0|(?<![\x80-\xff])\xa0/g, (blank) =>
      ' '.repeat(blank.length),
    )
    .replaceAll('\xa0', '\xa1');
  return [...FINDERS[format](text), ...passwordsInUrls(text), ...tokensOfKnownMake(text)];
}

/** The value is whichever of the groups `a` to `d` took part in a match. */
function values(text: string, pattern: string, ownerOf?: (match: RegExpExecArray) => Owner) {
  return [...text.matchAll(new RegExp(pattern, 'dgim'))].map((match, count): Span => {
    const { a, b, c, d } = match.indices?.groups ?? {};
    const [start = 0, end = 0] = a ?? b ?? c ?? d ?? [];
    return { start, end, ...(count < MOST_WITH_HOSTS && ownerOf?.(match)) };
  });
}

function lineBefore(text: string, index: number): string {
  return text.slice(text.lastIndexOf('\n', index - 1) + 1, index);
}

/** From the last match of `start` before `index` to the next one after it. */
function blockAround(text: string, index: number, start: RegExp): string {
  let from = 0;
  for (const match of text.matchAll(start)) {
    if (match.index > index) return text.slice(from, match.index);
    from = match.index;
  }
  return text.slice(from);
}

function secretsInAssignments(text: string): Span[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap(({ 1: name = '', indices = [] }) => {
    const [at = 0, end = 0] = indices.slice(2).find(Boolean) ?? [];
    const value = text.slice(at, end);
    const isKey = /^[A-Z][A-Z\d_]*_(?:API_KEY|AUTH_TOKEN)$/.test(name);
    const own = isKey ? [{ start: 0, end: value.length }] : secretsInVariable(name, value);
    // Quoted text may be a command that sets a variable, as an alias is.
    const isQuoted = (indices[3] ?? indices[4]) !== undefined;
    const found = own.length === 0 && isQuoted ? secretsInAssignments(value) : own;
    return found.map((span) => ({ ...span, start: at + span.start, end: at + span.end }));
  });
}

function poetryTokens(text: string): Span[] {
  const table = /^[ \t]*\[pypi-token\][^]*?(?=^[ \t]*\[|(?![^]))/m.exec(text);
  const [from, to] = table ? [table.index, table.index + table[0].length] : [0, 0];
  return values(text, String.raw`=[ \t]*(?:${QUOTED})`).filter(
    ({ start }) => start > from && start < to,
  );
}

/** The registry that a token's mapping is named after or names, or else the file's own. */
function yarnHost(text: string, index: number): string {
  const before = lineBefore(text, index);
  const indent = before.search(/\S|$/);
  const outer = new RegExp(`^ {0,${Math.max(indent - 1, 0)}}[^\\s#]`, 'gm');
  const mapping = indent > 0 ? blockAround(text, index, outer) : '';
  return (
    hostIn(before) ??
    hostIn(/.*/.exec(mapping)?.[0]) ??
    hostIn(/npmRegistryServer.*/.exec(mapping)?.[0]) ??
    hostIn(/^npmRegistryServer.*/m.exec(text)?.[0]) ??
    'registry.yarnpkg.com'
  );
}
