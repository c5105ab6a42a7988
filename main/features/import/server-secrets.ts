// Takes the secrets out of a server's entry, and leaves `${NAME}` in their place.
import { isObject, type JsonObject } from '../../core/json';

const SECRET_WORD =
  /(?:key|token|secret|passw(?:or)?d|(?:^|[_-])(?:pat|pass|pwd)|auth|authorization|cookie|credentials?)$/i;
const LOOKS_RANDOM = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i;
/** What the file of keys can hold, and is neither a variable nor a path. */
const KEEPABLE = /^(?![~/.]|[a-z]:\\|\w+:\/\/)(?!.*\$\{)[^\s"'`#\P{ASCII}\p{C}]{8,}$/iu;
const NAMED = /^(-{0,2}[\w-]+(?:=|: ?))(?!\/\/)([^]+)$/;
const SCHEME = /^((?:Bearer|Basic|Token) +)?([^]*)$/i;

/** The names of the variables start with `prefix`, and end so that their values are masked. */
export function withoutSecrets(given: JsonObject, prefix: string) {
  const secrets = new Map<string, string>();
  const keep = (label: string, value: string) => {
    if (!KEEPABLE.test(value)) return value;
    const start = `${prefix}_${label}`.toUpperCase().replace(/[^A-Z\d]+/g, '_');
    const [, stem = start, end = '_SECRET'] =
      /^(.*)(_(?:KEY|TOKEN|SECRET|PASSWORD))$/.exec(start) ?? [];
    let name = stem + end;
    for (let count = 2; (secrets.get(name) ?? value) !== value; count++)
      name = `${stem}_${count}${end}`;
    secrets.set(name, value);
    return `\${${name}}`;
  };
  const inAddress = (text: string) =>
    text
      .replace(
        /(\w:\/\/[^/@\s:]*:)([^/@\s]+)(?=@)/g,
        (_all, start: string, password: string) => start + keep('PASSWORD', password),
      )
      .replace(/([?&])([\w-]+)=([^&#\s]+)/g, (all, mark: string, label: string, value: string) =>
        SECRET_WORD.test(label) ? `${mark}${label}=${keep(label, value)}` : all,
      )
      .replace(/(?<=\w\/)[\w=-]{24,}(?=\/|$)/g, (part) =>
        LOOKS_RANDOM.test(part) ? keep('PATH', part) : part,
      );
  const inValue = (label: string, text: string): string => {
    if (/^\w[\w+]*:\/\//.test(text)) return inAddress(text);
    const [, scheme = '', value = ''] = SCHEME.exec(text) ?? [];
    const isSecret =
      scheme !== '' || SECRET_WORD.test(label) || (LOOKS_RANDOM.test(value) && !/[/@]/.test(value));
    return isSecret ? scheme + keep(label, value) : text;
  };
  const inFields = (fields: JsonObject) =>
    Object.fromEntries(
      Object.entries(fields).map(([key, value]) => [
        key,
        typeof value === 'string' ? inValue(key, value) : value,
      ]),
    );
  const inArgument = (word: unknown, index: number, all: unknown[]) => {
    if (typeof word !== 'string') return word;
    const [, start, value] = NAMED.exec(word) ?? [];
    if (start && value) return start + inValue(start.replace(/[=: ]+$/, ''), value);
    const before = all[index - 1];
    if (word.startsWith('-')) return word;
    return inValue(
      typeof before === 'string' && /^-[\w-]+$/.test(before) ? before : 'ARGUMENT',
      word,
    );
  };
  const { args, env, headers, oauth, url } = given;
  const entry = {
    ...given,
    ...(Array.isArray(args) && { args: args.map(inArgument) }),
    ...(isObject(env) && { env: inFields(env) }),
    ...(isObject(headers) && { headers: inFields(headers) }),
    ...(isObject(oauth) && { oauth: inFields(oauth) }),
    ...(typeof url === 'string' && { url: inAddress(url) }),
  };
  return { entry: entry as JsonObject, secrets };
}
