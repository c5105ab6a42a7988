// Joins an xterm to one of the engine's terminals.
import { FitAddon } from '@xterm/addon-fit';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal, type ITerminalAddon, type ITheme } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { addWidths } from '../../language/widths';
import type { TerminalEvent } from '../backend/contract';
import type { FileLinks } from '../ui/file-links';
import type { Services } from '../ui/services';
import { addLinks } from './links';

const FONT = '12px "JetBrains Mono Variable"';
const SCROLLBACK_LINES = 5000;
const ACKNOWLEDGE_EVERY = 5000;
// Well under what one command may carry.
const LONGEST_WRITE = 100_000;

export class Screen {
  readonly #terminal = new Terminal({
    fontFamily: '"JetBrains Mono Variable", monospace',
    fontSize: 12,
    lineHeight: 1.2,
    scrollback: SCROLLBACK_LINES,
    minimumContrastRatio: 4.5,
    allowProposedApi: true,
  });
  readonly #fitter = new FitAddon();
  readonly #observer = new ResizeObserver(() => this.#fit());
  readonly #unsubscribe: () => void;
  #viewerId = '';
  #unacknowledged = 0;
  #restored = false;

  /** xterm measures its cells once, so the font must be there first. */
  static async ready(): Promise<void> {
    await document.fonts.load(FONT).catch(() => undefined);
  }

  constructor(
    element: HTMLElement,
    private readonly terminalId: string,
    private readonly services: Services,
    files: FileLinks | undefined,
    onError: (problem: string) => void,
  ) {
    const terminal = this.#terminal;
    terminal.loadAddon(this.#fitter);
    addWidths(terminal, new Unicode11Addon());
    addLinks(terminal, files);
    this.recolour();
    terminal.open(element);
    terminal.onData((data) => this.#type(data));
    terminal.attachCustomKeyEventHandler((event) => this.#keepsKey(event));
    this.#observer.observe(element);
    const show = (event: TerminalEvent) => this.#show(event);
    this.#unsubscribe = services.backend.subscribe('terminal', { terminalId }, show, onError);
  }

  focus(): void {
    this.#terminal.focus();
  }

  load(addon: ITerminalAddon): void {
    this.#terminal.loadAddon(addon);
  }

  get selection(): string {
    return this.#terminal.getSelection();
  }

  /** The selection, or without one what is on the screen. */
  get text(): string {
    const terminal = this.#terminal;
    if (terminal.hasSelection()) return terminal.getSelection();
    const { active } = terminal.buffer;
    const rows = Array.from({ length: terminal.rows }, (_, row) => {
      const line = active.getLine(active.viewportY + row);
      return (line?.isWrapped ? '' : '\n') + (line?.translateToString(true) ?? '');
    });
    return rows.join('').replace(/^\n+/, '').trimEnd();
  }

  recolour(): void {
    this.#terminal.options.theme = themeFromPage();
  }

  dispose(): void {
    this.#restored = false;
    this.#unsubscribe();
    this.#observer.disconnect();
    this.#terminal.dispose();
  }

  #show(event: TerminalEvent): void {
    const terminal = this.#terminal;
    if (event.type === 'output')
      return terminal.write(event.data, () => this.#drew(event.data.length));
    // In turn with the output, which xterm queues, and as the engine's copy does.
    terminal.write('', () => (terminal.unicode.activeVersion = event.ambiguousWidth));
    if (event.type === 'width') return;
    [this.#viewerId, this.#unacknowledged, this.#restored] = [event.viewerId, 0, false];
    terminal.reset();
    // The picture is right only at the size that it was taken at.
    terminal.resize(event.columns, event.rows);
    terminal.write(event.screen, () => {
      this.#restored = true;
      this.#fit();
    });
  }

  #drew(characters: number): void {
    this.#unacknowledged += characters;
    if (this.#unacknowledged < ACKNOWLEDGE_EVERY) return;
    const params = { viewerId: this.#viewerId, characters: this.#unacknowledged };
    this.#unacknowledged = 0;
    this.services.backend.call('terminal/acknowledge', params).catch(leaveToThePane);
  }

  #type(text: string): void {
    for (let start = 0; start < text.length;) {
      const end = start + LONGEST_WRITE;
      const splitsPair = /[\ud800-\udbff]/.test(text.charAt(end - 1));
      const data = text.slice(start, (start = splitsPair ? end + 1 : end));
      this.services.backend
        .call('terminal/write', { terminalId: this.terminalId, data })
        .catch(leaveToThePane);
    }
  }

  #fit(): void {
    if (!this.#restored) return;
    const terminal = this.#terminal;
    const [columnsBefore, rowsBefore] = [terminal.cols, terminal.rows];
    this.#fitter.fit();
    if (terminal.cols === columnsBefore && terminal.rows === rowsBefore) return;
    const params = { terminalId: this.terminalId, columns: terminal.cols, rows: terminal.rows };
    this.services.backend.call('terminal/resize', params).catch(leaveToThePane);
  }

  #keepsKey(event: KeyboardEvent): boolean {
    if (!event.ctrlKey) return true;
    if (event.shiftKey && event.code === 'KeyC' && event.type === 'keydown') {
      event.preventDefault();
      this.services.shell.copy(this.#terminal.getSelection()).catch(this.services.toasts.report);
    }
    // A shell cannot be sent Ctrl+Shift with a letter, so those are left to the window's shortcuts.
    const forPage = event.shiftKey && !event.altKey && event.code.startsWith('Key');
    return !forPage && event.code !== 'Backquote';
  }
}

/** A terminal's calls fail only if it has closed or the connection is lost, and both show. */
function leaveToThePane(): void {}

function themeFromPage(): ITheme {
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const hues = {
    red: 'failed',
    green: 'accent',
    yellow: 'needs-you',
    blue: 'working',
    magenta: 'keyword',
    cyan: 'type',
  };
  const colours = Object.entries(hues).flatMap(([hue, name]): [string, string][] => [
    [hue, token(name)],
    [`bright${hue.charAt(0).toUpperCase()}${hue.slice(1)}`, token(name)],
  ]);
  return {
    ...Object.fromEntries(colours),
    background: token('sidebar'),
    foreground: token('text'),
    cursor: token('text'),
    cursorAccent: token('sidebar'),
    selectionBackground: token('strong-line'),
    brightBlack: token('dim'),
  };
}
