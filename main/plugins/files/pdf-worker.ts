// Takes the text of some pages out of a PDF, and makes a PDF of those pages alone.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';

export interface PdfOrder {
  bytes: Uint8Array;
  first: number;
  mostPages: number;
  /** In characters. The first page is given whatever its length. */
  room: number;
  /** Of the PDF that is made. 0 asks for none. */
  largestExcerpt: number;
}

export type PdfPages =
  | { fault: 'locked' | 'damaged'; detail: string }
  /** A page that is damaged has `null` for its text. */
  | { total: number; texts: (string | null)[]; excerpt?: Uint8Array };

const HEADING_CHARACTERS = 100;
// Unlike an imported one, this `fs` can read the app's archive.
const { readFileSync } = process.getBuiltinModule('node:fs');

export default async function readPages(order: PdfOrder): Promise<PdfPages> {
  // PDF.js complains of each flaw, and a thread's console is the command line's.
  const { warn, error } = console;
  console.warn = console.error = () => undefined;
  try {
    const loading = (await loadLibrary()).getDocument({
      data: new Uint8Array(order.bytes),
      verbosity: 0,
      useWorkerFetch: false,
      BinaryDataFactory: CharacterMaps,
    });
    return await loading.promise
      .then((pdf) => pagesOf(pdf, order))
      .catch(({ name, message }: Error): PdfPages => ({
        fault: name === 'PasswordException' ? 'locked' : 'damaged',
        detail: message,
      }))
      .finally(() => loading.destroy());
  } finally {
    Object.assign(console, { warn, error });
  }
}

async function pagesOf(pdf: PDFDocumentProxy, order: PdfOrder): Promise<PdfPages> {
  const { first, mostPages, largestExcerpt } = order;
  const total = pdf.numPages;
  const texts: (string | null)[] = [];
  for (let { room } = order; first + texts.length <= total && texts.length < mostPages;) {
    const text = await pdf
      .getPage(first + texts.length)
      .then(textOf)
      .catch(() => null);
    room -= (text?.length ?? 0) + HEADING_CHARACTERS;
    if (room < 0 && texts.length > 0) break;
    texts.push(text);
  }
  // Providers refuse an encrypted PDF, even one that opens without a password.
  const { info } = (await pdf.getMetadata()) as { info: { EncryptFilterName?: string | null } };
  if (largestExcerpt === 0 || info.EncryptFilterName || texts.includes(null))
    return { total, texts };
  for (let count = texts.length; count > 0; count >>= 1) {
    const includePages = [[first - 1, first + count - 2]];
    const excerpt = await pdf.extractPages([{ document: null, includePages }]).catch(() => null);
    if (!excerpt) break;
    if (excerpt.length <= largestExcerpt) return { total, texts: texts.slice(0, count), excerpt };
  }
  return { total, texts };
}

/** With what is filled into its form, which is no part of a page's own text. */
async function textOf(page: PDFPageProxy): Promise<string> {
  const { items } = await page.getTextContent();
  const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : ''));
  const fields = (await page.getAnnotations()) as {
    fieldName?: string;
    fieldValue?: string | string[];
  }[];
  const filled = fields.flatMap(({ fieldName = '', fieldValue }) =>
    fieldValue?.length ? `\n[Field ${fieldName}: ${String(fieldValue)}]` : [],
  );
  return [...text, ...new Set(filled)].join('').trim().toWellFormed();
}

/** The legacy build brings along what Node 20 lacks. */
async function loadLibrary() {
  // It makes matrices even when nothing is drawn, and never uses them then.
  (globalThis as { DOMMatrix?: unknown }).DOMMatrix ??= class {
    scaleSelf = () => this;
    translateSelf = () => this;
  };
  // @ts-expect-error It has no types. Once loaded, it works on this thread and starts no other.
  await import('pdfjs-dist/legacy/build/pdf.worker.mjs');
  return import('pdfjs-dist/legacy/build/pdf.mjs');
}

/** Much Japanese, Chinese and Korean text cannot be decoded without these. */
class CharacterMaps {
  fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== 'cMapUrl' || !/^[\w-]+\.bcmap$/.test(filename))
      return Promise.reject(new Error(`${filename} is not at hand.`));
    // The build copies them to its own folder.
    const beside = import.meta.url.endsWith('.cjs')
      ? fileURLToPath(import.meta.url)
      : createRequire(import.meta.url).resolve('pdfjs-dist/package.json');
    return Promise.resolve(new Uint8Array(readFileSync(join(dirname(beside), 'cmaps', filename))));
  }
}
