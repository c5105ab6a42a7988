// A Jupyter notebook as one text: each cell and each cell's output, under a line that names it.
import { stripVTControlCharacters } from 'node:util';
import { isObject, type ImageBlock, type JsonObject } from '../../core/plugin';
import { imageTypeOf, LARGEST_IMAGE_BYTES } from '../../core/text/images';
import { parseValue } from '../../core/text/parse-value';
import type { Page } from './page';

export interface Section {
  heading: string;
  body: string;
  /** The index of the cell whose source or output it is. */
  cell: number;
  isOutput: boolean;
  /** In base64. */
  images: string[];
}

export interface Notebook {
  text: string;
  sections: Section[];
  /** Finds the headings, with the type of a cell as its group. No body holds such a line. */
  headings: RegExp;
  /** Tells the model how to change it. */
  legend: string;
  /** Whether the format's version asks for an id on each cell. */
  hasIds: boolean;
}

const CELL_TYPES = ['code', 'markdown', 'raw'];
const LONGEST_OUTPUT = 2000;

export function isNotebookPath(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** `undefined` for another kind of file, and for one that is damaged or older than format 4. */
export function openNotebook(path: string, json: string): Notebook | undefined {
  const value = isNotebookPath(path) && parseValue(json);
  if (!isObject(value) || !Array.isArray(value.cells) || !value.cells.every(isCell))
    return undefined;
  const parts = value.cells.flatMap((cell, index) => {
    const source = {
      name: `cell ${index + 1}: ${String(cell.cell_type)}`,
      body: joined(cell.source),
      cell: index,
      isOutput: false,
      images: [],
    };
    const outputs = Array.isArray(cell.outputs) ? cell.outputs.filter(isObject) : [];
    if (outputs.length === 0) return [source];
    const body = outputs.map(outputText).join('\n');
    const images = outputs.flatMap(
      ({ data }) => (isObject(data) && joined(data['image/png'] ?? data['image/jpeg'])) || [],
    );
    return [
      source,
      { name: `output of cell ${index + 1}`, body, cell: index, isOutput: true, images },
    ];
  });
  let rule = '---';
  while (parts.some(({ body }) => body.search(headingsWith(rule)) >= 0)) rule += '-';
  const sections = parts.map(({ name, ...part }) => ({
    ...part,
    heading: `${rule} ${name} ${rule}`,
  }));
  return {
    text: sections.map(({ heading, body }) => `${heading}\n${body}\n`).join(''),
    sections,
    headings: headingsWith(rule),
    legend: `[A notebook. edit takes its text as shown. A line "${rule} new cell: code ${rule}" (or markdown) starts a cell.]`,
    hasIds: Number(value.nbformat_minor) >= 5,
  };
}

/** The images of the outputs that start on a page. */
export function imagesOn({ first, next = Infinity }: Page, { sections }: Notebook): ImageBlock[] {
  let line = 1;
  return sections.flatMap(({ body, images }) => {
    const isShown = line >= first && line < next;
    line += body.split('\n').length + 1;
    return (isShown ? images : []).flatMap((data) => {
      const bytes = Buffer.from(data, 'base64');
      const mediaType = bytes.length <= LARGEST_IMAGE_BYTES && imageTypeOf(bytes);
      return mediaType ? { type: 'image' as const, mediaType, data: bytes.toString('base64') } : [];
    });
  });
}

function headingsWith(rule: string): RegExp {
  const cell = String.raw`(?:new )?cell(?: \d+)?: (${CELL_TYPES.join('|')})`;
  return new RegExp(String.raw`^${rule} (?:${cell}|output of cell \d+) ${rule}$`, 'gm');
}

function isCell(cell: unknown): cell is JsonObject {
  if (!isObject(cell) || !CELL_TYPES.includes(cell.cell_type as string)) return false;
  return [cell.source].flat().every((line) => typeof line === 'string');
}

/** The format has a text whole, or as a list of lines. */
function joined(text: unknown, separator = ''): string {
  return [text]
    .flat()
    .filter((line) => typeof line === 'string')
    .join(separator);
}

function outputText({ text, traceback, ename, evalue, data }: JsonObject): string {
  const forms = isObject(data) ? data : {};
  const others = Object.keys(forms).filter((type) => type !== 'text/plain');
  const written =
    joined(text ?? forms['text/plain']) || joined(traceback, '\n') || joined([ename, evalue], ': ');
  const plain = stripVTControlCharacters(written).trimEnd();
  const half = LONGEST_OUTPUT / 2;
  const shown =
    plain.length <= LONGEST_OUTPUT
      ? plain
      : `${plain.slice(0, half)}\n[… ${plain.length - LONGEST_OUTPUT} more characters]\n${plain.slice(-half)}`;
  return [shown.toWellFormed(), others.length > 0 && `[${others.join(', ')}]`]
    .filter(Boolean)
    .join('\n');
}
