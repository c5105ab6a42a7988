// What commands see of the files and variables that hold a credential among other things. A secret
// is blanked, or replaced by a placeholder for which the proxy can put it in.
import { createHash, randomBytes } from 'node:crypto';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../config/home';
import { detectEncoding } from '../files/encoding';
import { isInside } from '../files/real-path';
import type { Git } from '../git/git';
import { committedAt } from '../secrets/committed';
import { registryHosts, secretsIn, variablesIn, type Format } from '../secrets/formats';
import type { MixedFile } from '../secrets/places';
import { replaceSpans, textOf, type Span } from '../secrets/spans';
import { tokenVariables } from '../secrets/token-variables';
import { ignoreExisting } from './git/folder';
import type { StandIn } from './policy';

export interface Credential {
  host: string;
  /** The file or variable that it is from. */
  source: string;
  placeholder: string;
  secret: string;
  /** The web's ports, and those with which the settings name the host. */
  ports: number[];
  /** The user's settings name the host with `http:`. */
  isSentInTheClear: boolean;
}

interface Holder {
  source: string;
  /** Variables have none. */
  format?: Format;
  text: string;
  spans: Span[];
  isTracked?: boolean;
  /** The bytes of a file with such a text. */
  encode?: (text: string) => Uint8Array;
}

export interface CredentialSource {
  files: MixedFile[];
  environment: Environment;
  /** Variables that commands may read. */
  allowed: string[];
  /** The top of the checkout. */
  root: string;
  /** The checkout holds the user's own settings too. */
  holdsHome?: boolean;
  git: Git;
}

const LARGEST_SETTINGS_BYTES = 1_000_000;
const ADDRESS = /(http:)?\/\/(?:[^\s/]{0,4999}@)?([\w.-]+)(?::(\d{1,5}))?/g;
const NAME_REGISTRIES = ['pom.xml', 'pyproject.toml', '.cargo/config.toml'];
// One for the whole process, so that a placeholder tells nothing of its secret.
const SALT = randomBytes(16);

/** Finds the credentials of one workspace. A file is read again only once it has changed. */
export class CredentialFinder {
  readonly #read = new Map<string, { version: string; holder: Promise<Holder> }>();

  async find(source: CredentialSource): Promise<Credentials> {
    const { environment, allowed, root } = source;
    const files = await Promise.all(source.files.map((file) => this.#holder(file, source)));
    const variables = tokenVariables(environment);
    for (const { format, text } of files.filter((each) => each.format !== 'shell')) {
      for (const { name, ...owner } of format ? variablesIn(format, text) : []) {
        const end = environment[name]?.length;
        if (end) variables.set(name, [{ ...owner, start: 0, end }]);
      }
    }
    const holders: Holder[] = [
      ...files,
      ...[...variables]
        .filter(([name]) => !allowed.includes(name))
        .map(([name, spans]) => ({ source: name, text: environment[name] ?? '', spans })),
    ].filter(({ spans }) => spans.length > 0);

    const needsNames = holders.some(({ spans }) =>
      spans.some((span) => span.registry && !span.host),
    );
    const readText = async (name: string) => (await readSettings(join(root, name))).text;
    const projects = needsNames ? await Promise.all(NAME_REGISTRIES.map(readText)) : [];
    const usersFiles = files.filter((file) => source.holdsHome || !isInside(root, file.source));
    const users = usersFiles.map(({ text }) => text);
    // Where the user's own files name a registry, a project cannot send its credential elsewhere.
    const hosts = new Map(
      (needsNames ? [...projects, ...users] : []).flatMap((text) => [...registryHosts(text)]),
    );
    const plain = usersFiles.filter(({ spans }) => spans.length === 0);
    const inVariables = holders.flatMap((each) => (each.format ? [] : each.text));
    return new Credentials(holders, plain, hosts, [...users, ...inVariables]);
  }

  async #holder({ path, format }: MixedFile, { root, git }: CredentialSource): Promise<Holder> {
    const info = await stat(path).catch(() => undefined);
    const version = `${info?.ino} ${info?.size} ${info?.ctimeMs}`;
    const read = async (): Promise<Holder> => {
      const { text, encode } = await readSettings(path);
      const spans = secretsIn(format, text);
      const isOwn = spans.length > 0 && isInside(root, path);
      const committed = isOwn ? await committedAt(git, path) : undefined;
      const isNew = (span: Span) =>
        !committed?.holds(Buffer.from(textOf(span, text), 'latin1').toString());
      const isTracked = committed !== undefined;
      return { source: path, format, text, encode, spans: spans.filter(isNew), isTracked };
    };
    const known = this.#read.get(path);
    const holder = known?.version === version ? known.holder : read();
    this.#read.set(path, { version, holder });
    return holder;
  }
}

export class Credentials {
  /** The credentials whose host is known. */
  readonly all: Credential[];

  constructor(
    private readonly holders: Holder[],
    /** The user's files that could hold a secret, and do not. */
    private readonly plain: Holder[],
    private readonly registries: Map<string, string>,
    usersSettings: string[],
  ) {
    const addresses = (texts: string[]) => texts.flatMap((text) => [...text.matchAll(ADDRESS)]);
    const plainHosts = addresses(usersSettings).flatMap(([, plain, host]) => (plain ? host : []));
    const named = addresses([...usersSettings, ...holders.map(({ text }) => text)]);
    const portsOf = (wanted: string) => [
      80,
      443,
      ...named.flatMap(([, , host, port]) => (host === wanted && port ? Number(port) : [])),
    ];
    this.all = holders.flatMap((holder) =>
      holder.spans.flatMap((span) => {
        const host = this.#hostOf(holder, span);
        if (!host) return [];
        const secret = decoded(textOf(span, holder.text), span);
        return {
          host,
          source: holder.source,
          placeholder: placeholderFor(secret),
          secret,
          ports: portsOf(host),
          isSentInTheClear: plainHosts.includes(host),
        };
      }),
    );
  }

  get files(): string[] {
    return this.holders.flatMap(({ format, source }) => (format ? source : []));
  }

  get trackedFiles(): string[] {
    return this.holders.flatMap(({ isTracked, source }) => (isTracked ? source : []));
  }

  get variables(): string[] {
    return this.holders.flatMap(({ format, source }) => (format ? [] : source));
  }

  /** Writes the copies into `folder`. Secrets for hosts that are offered get placeholders. */
  async disguise(isOffered: (host: string) => boolean, folder: string) {
    const variables: Environment = {};
    const standIns: StandIn[] = [];
    const copyOf = async ({ source, encode }: Holder, text: string): Promise<StandIn> => {
      const from = join(folder, placeholderFor(source + text));
      // Another command may have the same copy open.
      await writeFile(from, encode?.(text) ?? text, { flag: 'wx' }).catch(ignoreExisting);
      return { path: source, from, writable: false };
    };
    for (const holder of this.holders) {
      const { source, format, spans } = holder;
      const offered = spans.filter((span) => {
        const host = this.#hostOf(holder, span);
        return host !== undefined && isOffered(host);
      });
      // A .netrc cannot have an empty password, and tools would send a wrong one unasked.
      const blank = format === 'netrc' ? 'withheld' : '';
      const text = replaceSpans(holder.text, spans, (secret, span) =>
        offered.includes(span) ? encoded(placeholderFor(decoded(secret, span)), span) : blank,
      );
      if (!format) variables[source] = text;
      else standIns.push(await copyOf(holder, format === 'netrc' && !offered.length ? '' : text));
    }
    const copies = await Promise.all(this.plain.map((holder) => copyOf(holder, holder.text)));
    return { variables, standIns, copies };
  }

  #hostOf({ format }: Holder, { host, registry }: Span): string | undefined {
    return format === 'shell' ? undefined : (host ?? (registry && this.registries.get(registry)));
  }
}

/** A request's header with the secrets in place of their placeholders, also inside a Basic login. */
export function withSecrets(value: string, credentials: Credential[]): string {
  const swap = (text: string) =>
    credentials.reduce(
      (now, { placeholder, secret }) => now.replaceAll(placeholder, () => secret),
      text,
    );
  const login = Buffer.from(/^basic +(\S+)$/i.exec(value)?.[1] ?? '', 'base64').toString('latin1');
  return swap(login) === login ? swap(value) : `Basic ${btoa(swap(login))}`;
}

/** As Latin-1, so that every byte of a copy but the secrets stays what it was. */
async function readSettings(path: string): Promise<Pick<Holder, 'text' | 'encode'>> {
  const info = await stat(path).catch(() => undefined);
  const isSettings = info?.isFile() && info.size <= LARGEST_SETTINGS_BYTES;
  const bytes = (isSettings && (await readFile(path).catch(() => undefined))) || Buffer.of();
  // In UTF-16, which PowerShell writes, the bytes of a name are not next to each other.
  const wide = bytes.includes(0) && (await detectEncoding(bytes));
  if (!wide) {
    const text = bytes.toString('latin1').replaceAll('\0', '');
    return { text, encode: (copy) => Buffer.from(copy, 'latin1') };
  }
  const { codec, markLength } = wide;
  const mark = bytes.subarray(0, markLength);
  return {
    text: Buffer.from(codec.decode(bytes.subarray(markLength))).toString('latin1'),
    encode: (copy) => Buffer.concat([mark, codec.encode(Buffer.from(copy, 'latin1').toString())]),
  };
}

function placeholderFor(secret: string): string {
  return `withheld${createHash('sha256').update(SALT).update(secret).digest('hex').slice(0, 32)}`;
}

function decoded(secret: string, { encoding }: Span): string {
  if (encoding === 'base64') return Buffer.from(secret, 'base64').toString('latin1');
  if (encoding !== 'percent') return secret;
  return secret.replace(/%([\da-f]{2})/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

function encoded(placeholder: string, { encoding }: Span): string {
  return encoding === 'base64' ? btoa(placeholder) : placeholder;
}
