// The panes beside the conversation, in the order of their first tabs. The layout, the title bar,
// the narrow window's tabs, the palette and the keys all follow from this table.
import AppWindow from '@lucide/svelte/icons/app-window';
import CircleAlert from '@lucide/svelte/icons/circle-alert';
import FileDiff from '@lucide/svelte/icons/file-diff';
import FolderTree from '@lucide/svelte/icons/folder-tree';
import SquareTerminal from '@lucide/svelte/icons/square-terminal';
import type { Component } from 'svelte';
import type { Changes } from '../changes/changes.svelte';
import type { Session } from '../conversation/session.svelte';
import { t } from '../locale';
import type { PaneId, PaneView } from '../ui/pane';
import type { Services } from '../ui/services';
import type { Shortcut } from './shortcuts';

/** What the workspace of the session on screen has to give to a pane. */
export interface PaneContext {
  session: Session;
  changes: Changes;
  /** Whether the pane can be seen, and whether the user has turned to it. */
  view: PaneView;
  /** Puts a text into the composer. */
  quote: (heading: string, text: string) => void;
}

interface Pane<Id extends PaneId, Props extends object> {
  /** The layout is stored under this. */
  id: Id;
  title: string;
  icon: Component<{ size: number }>;
  /** Is called when the pane is first shown, so that its code costs nothing before. */
  load: () => Promise<{ default: Component<Props> }>;
  /** The pane stays empty for as long as this gives `undefined`. */
  props: (context: PaneContext) => NoInfer<Props> | undefined;
  shortcut?: Shortcut;
  isAvailable?: (services: Services) => boolean;
  /** Whether the pane is shown until the user hides it. */
  startsOpen?: boolean;
  /** Whether its first place is below the panes that share Changes' group of tabs. */
  startsBelow?: boolean;
  /** Selects the part that takes keys. The shortcut leads there, and only from there hides the pane. */
  keyboardTarget?: string;
  background?: string;
}

/** Checks that a row's `props` are those of its component, which nothing then needs to know. */
const pane = <const Id extends PaneId, Props extends object>(row: Pane<Id, Props>) =>
  row as unknown as Pane<Id, object>;

export const PANES = [
  pane({
    id: 'changes',
    title: t.panes.changes,
    icon: FileDiff,
    load: () => import('../changes/ChangesPane.svelte'),
    props: ({ changes }) => ({ changes }),
    shortcut: { key: 'D', code: 'KeyD', shift: true },
    isAvailable: ({ backend }) => backend.may('changes'),
    startsOpen: true,
  }),
  pane({
    id: 'preview',
    title: t.panes.preview,
    icon: AppWindow,
    load: () => import('../preview/PreviewPane.svelte'),
    props: ({ session, view, quote }) => ({ sessionId: session.id, view, quote }),
    isAvailable: ({ backend }) => backend.may('preview'),
  }),
  pane({
    id: 'files',
    title: t.panes.files,
    icon: FolderTree,
    load: () => import('../files/FilesPane.svelte'),
    props: ({ session: { id, state }, view, quote }) =>
      state && { sessionId: id, cwd: state.cwd, focus: view, quote },
    shortcut: { key: 'E', code: 'KeyE', shift: true },
    keyboardTarget: '.files',
  }),
  pane({
    id: 'problems',
    title: t.problems.title,
    icon: CircleAlert,
    load: () => import('../problems/ProblemsPane.svelte'),
    props: ({ session: { id }, quote }) => ({ sessionId: id, quote }),
    isAvailable: ({ backend }) => backend.may('problems'),
    startsBelow: true,
  }),
  pane({
    id: 'terminal',
    title: t.panes.terminal,
    icon: SquareTerminal,
    load: () => import('../terminals/TerminalPane.svelte'),
    props: ({ session: { id, state }, view, quote }) =>
      state && { sessionId: id, cwd: state.cwd, focus: view, quote },
    shortcut: { key: '`', code: 'Backquote', control: true },
    isAvailable: ({ backend }) => backend.may('terminals'),
    startsOpen: true,
    startsBelow: true,
    keyboardTarget: '.xterm',
    background: 'var(--sidebar)',
  }),
];

export type PaneRow = (typeof PANES)[number];

export function panesOf(services: Services): PaneRow[] {
  return PANES.filter(({ isAvailable }) => isAvailable?.(services) ?? true);
}
