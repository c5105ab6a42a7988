import { parseObject, type JsonObject } from '../../core/json';
import type { SideAnswer } from '../../core/side-request';

export type Ask = (system: string, text: string) => Promise<SideAnswer>;

/** Models wrap their JSON in fences, remarks and thoughts. One that was cut off is no answer. */
export function objectIn({ text, isComplete }: SideAnswer): JsonObject | undefined {
  const said = text.replace(/^[^]*<\/think>/, '');
  return isComplete
    ? parseObject(said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1))
    : undefined;
}
