import { mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import pLimit from 'p-limit';
import { parseObject, type JsonObject } from '../../core/json';
import { ignoreMissing } from './entries';
import { linesFrom } from './lines';

/** An append-only file with a versioned record on each line, which several processes may share. */
export class JsonlFile {
  /** Up to the end of the last whole line that `readNew` has seen. */
  bytesRead = 0;
  /** Of the records that `readNew` has seen. */
  highestVersion = 0;
  #sizeAfterAppend = 0;
  readonly #inTurn = pLimit(1);

  /** `tornEnd` closes a line that a crash has cut short, so that it does not spoil the next. */
  constructor(
    readonly path: string,
    private readonly tornEnd = '\n',
  ) {}

  /**
   * One write in append mode, so the lines of several processes do not mix. `durable` waits until
   * the disk has it. Returns the size that the file had before.
   */
  async append(record: { version: number }, { durable = true } = {}): Promise<number> {
    const file = await open(this.path, 'a+', 0o600).catch(async () => {
      await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
      return open(this.path, 'a+', 0o600);
    });
    try {
      const { size } = await file.stat();
      const last = Buffer.from('\n');
      if (size > 0 && size !== this.#sizeAfterAppend) await file.read(last, 0, 1, size - 1);
      const line = `${last.toString() === '\n' ? '' : this.tornEnd}${JSON.stringify(record)}\n`;
      await file.appendFile(line);
      this.#sizeAfterAppend = size + Buffer.byteLength(line);
      if (durable) await file.sync();
      return size;
    } finally {
      await file.close();
    }
  }

  /** Gives each whole, undamaged line once, whoever wrote it. Returns whether the file is there. */
  async readNew(take: (record: JsonObject) => void): Promise<boolean> {
    const read = async () => {
      for await (const lines of linesFrom(this.path, this.bytesRead)) {
        for (const { text, end } of lines.filter(({ isWhole }) => isWhole)) {
          this.bytesRead = end;
          const record = parseObject(text);
          this.highestVersion = Math.max(this.highestVersion, Number(record?.version) || 0);
          if (record) take(record);
        }
      }
      return true;
    };
    return (await this.#inTurn(read).catch(ignoreMissing)) ?? false;
  }
}
