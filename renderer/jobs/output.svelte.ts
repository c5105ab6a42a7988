import type { JobOutputEvent } from '../backend/contract';

const KEPT_CHARACTERS = 200_000;
const BLOCK_CHARACTERS = 4000;

/** The end of a job's output, in blocks, so that new lines leave the earlier ones alone. */
export class JobOutput {
  blocks = $state.raw<{ key: number; text: string }[]>([]);
  open = $state('');
  isCut = $state(false);
  isLoaded = $state(false);
  #keys = 0;

  get text(): string {
    return this.blocks.map(({ text }) => text).join('') + this.open;
  }

  /** Without `mayJoin` the last block stays as it is, since changing it would undo a selection. */
  apply(event: JobOutputEvent, { mayJoin }: { mayJoin: boolean }): void {
    const blocks = event.type === 'snapshot' ? [] : [...this.blocks];
    if (event.type === 'snapshot') this.isCut = event.isCut;
    const last = blocks.at(-1);
    if (mayJoin && last && last.text.length < BLOCK_CHARACTERS)
      blocks[blocks.length - 1] = { key: last.key, text: last.text + event.lines };
    else if (event.lines) blocks.push({ key: this.#keys++, text: event.lines });

    let length = blocks.reduce((sum, { text }) => sum + text.length, 0);
    while (length > KEPT_CHARACTERS) {
      length -= blocks.shift()?.text.length ?? length;
      this.isCut = true;
    }
    [this.blocks, this.open, this.isLoaded] = [blocks, event.open, true];
  }
}
