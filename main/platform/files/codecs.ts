export interface Codec {
  /** As people know it, such as `Shift_JIS`. */
  name: string;
  /** Gives U+FFFD for what is malformed, and takes no notice of a byte order mark. */
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
  /** A new file begins with a byte order mark. */
  isMarked?: boolean;
}

export const UTF_8: Codec = {
  name: 'UTF-8',
  decode: (bytes) => bytes.toString(),
  encode: (text) => Buffer.from(text),
};

/** `undefined` for a name that is not known. It may end in `-BOM`, as git and EditorConfig have it. */
export async function codecNamed(given: string): Promise<Codec | undefined> {
  if (/^utf-?8$/i.test(given)) return UTF_8;
  const [, form, order] = /^utf-?(8|16|32)-?([lb]e)?(?:-bom)?$/i.exec(given) ?? [];
  const name = form ? `UTF-${form}${form === '8' ? '' : (order?.toUpperCase() ?? 'LE')}` : given;
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(name) || /^(hex|base64|utf-?7.*)$/i.test(name)) return undefined;
  return {
    name,
    decode: (bytes) => iconv.decode(bytes, name, { stripBOM: false }),
    encode: (text) => iconv.encode(text, name, { addBOM: false }),
    isMarked: form !== undefined && (!order || /bom$/i.test(given)),
  };
}

export async function requireCodec(name: string): Promise<Codec> {
  const codec = await codecNamed(name);
  if (codec) return codec;
  throw new Error(`"${name}" is no known encoding. Name one such as Shift_JIS or windows-1252.`);
}
