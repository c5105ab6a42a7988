import { WebLinksAddon } from '@xterm/addon-web-links';
import type { IBuffer, IBufferCellPosition, ILink, Terminal } from '@xterm/xterm';
import { t } from '../locale';
import { linksAmong, mentionsIn, type FileLinks } from '../ui/file-links';
import { COMMAND_KEY, onMac } from '../ui/keyboard';

/** The rows read on either side of the pointer's. A longer line holds no path worth finding. */
const MOST_WRAPPED_ROWS = 10;

/** A plain click only gives the terminal the keyboard. */
const isMeant = ({ ctrlKey, metaKey }: MouseEvent) => (onMac ? metaKey : ctrlKey);

export function addLinks(terminal: Terminal, files: FileLinks | undefined): void {
  const hint = (title: string) => () => terminal.element?.setAttribute('title', title);
  const pointing = { hover: hint(t.terminal.followLink(COMMAND_KEY)), leave: hint('') };
  const visit = (event: MouseEvent, address: string) => {
    if (isMeant(event)) window.open(address, '_blank', 'noreferrer');
  };
  terminal.loadAddon(new WebLinksAddon(visit, pointing));
  if (!files) return;

  const linksAt = async (row: number): Promise<ILink[]> => {
    const { text, cells } = lineAround(terminal.buffer.active, row - 1);
    const mentions = mentionsIn(text);
    if (mentions.length === 0) return [];
    const found = await files.existing(mentions.map(({ path }) => path));
    return linksAmong(mentions, (path) => found.includes(path)).flatMap((mention) => {
      const [start, end] = [cells[mention.start], cells[mention.end - 1]];
      const activate = (event: MouseEvent) => void (isMeant(event) && files.open(mention));
      return start && end
        ? { range: { start, end }, text: mention.path, activate, ...pointing }
        : [];
    });
  };
  terminal.registerLinkProvider({ provideLinks: (row, give) => void linksAt(row).then(give) });
}

/** The whole of a wrapped line, with the cell of each code unit. A wide character takes two cells. */
function lineAround(buffer: IBuffer, row: number) {
  let [first, last] = [row, row];
  while (first > row - MOST_WRAPPED_ROWS && buffer.getLine(first)?.isWrapped) first--;
  while (last < row + MOST_WRAPPED_ROWS && buffer.getLine(last + 1)?.isWrapped) last++;
  let text = '';
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y <= last; y++) {
    const line = buffer.getLine(y);
    for (let x = 0; x < (line?.length ?? 0); x++) {
      const cell = line?.getCell(x);
      if (!cell?.getWidth()) continue;
      text += cell.getChars() || ' ';
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text, cells };
}
