// Problems and places, as the model reads them.
import type { CodePlace, Problem } from './contract';

export const at = ({ path, line, column }: CodePlace) => `${path}:${line}:${column}`;

export function bounded(lines: string[], most: number): string[] {
  const more = lines.length - most;
  return more > 0 ? [...lines.slice(0, most), `[And ${more} more.]`] : lines;
}

export function listed(problems: Problem[], most: number): string[] {
  const lineOf = ({ severity, code, message, ...place }: Problem) =>
    `${at(place)} ${severity}${code ? ` ${code}` : ''}: ${message.replace(/\s*\n\s*/g, ' ')}`;
  return bounded(problems.map(lineOf), most);
}
