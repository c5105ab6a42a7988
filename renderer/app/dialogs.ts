// The dialogs that the window opens by name. The palette, the keys and the menus follow from this
// table. A dialog that belongs to one control, such as a confirmation, stays with that control.
import type { Component } from 'svelte';
import type { StartChoices } from '../agents/choices';
import type {
  Focus,
  Project,
  RestoreResult,
  RestoreTarget,
  SessionSummary,
} from '../backend/contract';
import type { Session } from '../conversation/session.svelte';
import RenameDialog from '../history/RenameDialog.svelte';
import SearchDialog from '../history/SearchDialog.svelte';
import type { ImportOffer } from '../import/offer.svelte';
import WizardDialog from '../local-models/WizardDialog.svelte';
import { t } from '../locale';
import Palette from '../palette/Palette.svelte';
import type { PaletteSource } from '../palette/search';
import type { Navigator } from '../projects/navigator.svelte';
import NewAgentDialog from '../projects/NewAgentDialog.svelte';
import type { ProtectionView } from '../protection/protection.svelte';
import type { Machines } from '../remote/machines.svelte';
import type { Page } from '../settings/pages';
import type { Services } from '../ui/services';
import KeysDialog from './KeysDialog.svelte';
import type { Shortcut } from './shortcuts';

/** What the rows use of a machine's `App`, which takes its dialogs' ids from here. */
interface DialogOwner extends Services {
  navigator: Navigator;
  protection: ProtectionView;
  importOffer: ImportOffer;
  session: Session | undefined;
  inheritedChoices: StartChoices;
  startAgent(
    project: Project,
    cwd: string,
    choices: StartChoices,
    firstMessage: string,
  ): Promise<void>;
  takeRestored(sessionId: string, result: RestoreResult): void;
  openDialog(id: 'trust'): void;
}

export interface DialogContext {
  app: DialogOwner;
  machines: Machines;
  palette: PaletteSource;
  /** The title and the spelling of each shortcut. */
  shortcuts: [string, string][];
  close: () => void;
}

interface Closable {
  onclose: () => void;
}

/** A dialog's subject is what it is opened for, such as a project. */
interface Dialog<Id extends string, Subject, Props extends Closable> {
  id: Id;
  /** Puts the dialog in the palette, which needs it to open without a subject. */
  title?: undefined extends NoInfer<Subject> ? string : never;
  /** For a dialog that must be there before the next key. Any other has `load`. */
  component?: Component<Props>;
  /** Is called when the dialog opens, so that its code costs nothing before. */
  load?: () => Promise<{ default: Component<Props> }>;
  /** The dialog closes once this gives `undefined`. */
  props: (
    context: DialogContext,
    subject: Subject,
  ) => NoInfer<Omit<Props, 'onclose'> & Partial<Closable>> | undefined;
  shortcut?: Shortcut;
  isAvailable?: (app: DialogOwner) => boolean;
  /** The subject that the palette and the shortcut open the dialog for. */
  subjectAtHand?: (app: DialogOwner) => NoInfer<Subject>;
  /** The dialog opens unasked while this holds, on the machine on screen, if no other is open. */
  opensItself?: (app: DialogOwner) => boolean;
  /** The dialog talks to this machine's engine, whichever machine is on screen. */
  isLocal?: boolean;
}

/** Checks that a row's `props` are those of its component, which nothing then needs to know. */
const dialog = <const Id extends string, Props extends Closable, Subject = undefined>(
  row: Dialog<Id, Subject, Props>,
) => row as unknown as Dialog<Id, Subject, Closable>;

const forSession = ({ app }: DialogContext) => ({ session: app.session?.state });
const forSummary = (_context: DialogContext, session: SessionSummary) => ({ session });
const forProject = {
  props: (_context: DialogContext, project: Project | undefined) => project && { project },
  isAvailable: ({ navigator }: DialogOwner) => navigator.project !== undefined,
  subjectAtHand: ({ navigator }: DialogOwner) => navigator.project,
};

export const DIALOGS = [
  dialog({
    id: 'palette',
    title: t.keys.palette,
    component: Palette,
    props: ({ palette }) => ({ source: palette }),
    shortcut: { key: 'K', code: 'KeyK', orShift: true },
  }),
  dialog({
    id: 'search',
    title: t.history.keys.search,
    component: SearchDialog,
    props: forSession,
    shortcut: { key: 'F', code: 'KeyF', shift: true },
  }),
  dialog({
    id: 'settings',
    title: t.keys.settings,
    load: () => import('../settings/SettingsDialog.svelte'),
    props: ({ app }, first: Page | undefined) => ({
      session: app.session?.state,
      project: app.navigator.project,
      first,
      ontrust: () => app.openDialog('trust'),
    }),
    shortcut: { key: ',', code: 'Comma' },
  }),
  dialog({
    id: 'keys',
    title: t.keys.keys,
    component: KeysDialog,
    props: ({ shortcuts }) => ({ shortcuts }),
    shortcut: { key: '/', code: 'Slash' },
  }),
  dialog({
    id: 'connect',
    title: t.machines.title,
    load: () => import('../remote/MachinesDialog.svelte'),
    props: ({ machines }) => ({ machines }),
    isLocal: true,
  }),
  dialog({
    id: 'share',
    title: t.share.title,
    load: () => import('../sharing/ShareDialog.svelte'),
    props: ({ app }) => ({ navigator: app.navigator }),
  }),
  dialog({
    id: 'commit',
    title: t.commit.open,
    load: () => import('../landing/CommitDialog.svelte'),
    props: (_context, sessionId: string | undefined) =>
      sessionId === undefined ? undefined : { target: { sessionId } },
    isAvailable: ({ session }) => session !== undefined,
    subjectAtHand: ({ session }) => session?.id,
  }),
  dialog({
    id: 'handOver',
    title: t.agents.handOver,
    load: () => import('../agents/HandOverDialog.svelte'),
    props({ app }, first: string | undefined) {
      const [session, project] = [app.session?.state, app.navigator.project];
      if (!session || !project) return undefined;
      const start = (choices: StartChoices, text: string) =>
        app.startAgent(project, session.cwd, choices, text);
      return { session, first, start };
    },
    isAvailable: ({ navigator }) => navigator.shown?.hasStarted ?? false,
  }),
  dialog({
    id: 'race',
    title: t.board.race,
    load: () => import('../race/RaceDialog.svelte'),
    ...forProject,
  }),
  dialog({
    id: 'worktrees',
    title: t.board.worktrees,
    load: () => import('../worktrees/WorktreesDialog.svelte'),
    ...forProject,
  }),
  dialog({
    id: 'plugins',
    title: t.plugins.title,
    load: () => import('../plugin-store/PluginsDialog.svelte'),
    props: forSession,
  }),
  dialog({ id: 'setup', title: t.firstRun.local, component: WizardDialog, props: forSession }),
  dialog({
    id: 'usage',
    title: t.usage.show,
    load: () => import('../usage/UsageDialog.svelte'),
    props: forSession,
  }),
  dialog({ id: 'memory', load: () => import('../memory/MemoryDialog.svelte'), props: forSession }),
  dialog({
    id: 'resume',
    component: SearchDialog,
    props: (_context, resuming: Focus['resuming']) => resuming && { resuming },
  }),
  dialog({ id: 'rename', component: RenameDialog, props: forSummary }),
  dialog({ id: 'delete', load: () => import('../history/DeleteDialog.svelte'), props: forSummary }),
  dialog({
    id: 'folder',
    load: () => import('../projects/FolderPicker.svelte'),
    props: ({ app }, note: string | undefined) => ({
      note,
      add: (folder: string) => app.navigator.addProject(folder),
    }),
  }),
  dialog({
    id: 'agent',
    component: NewAgentDialog,
    props: ({ app }, project: Project) => ({
      project,
      overview: app.navigator.overview,
      inherited: app.inheritedChoices,
      start: app.startAgent.bind(app),
    }),
  }),
  dialog({
    id: 'restore',
    load: () => import('../undo/RestoreDialog.svelte'),
    props({ app, close }, { sessionId, target }: { sessionId: string; target: RestoreTarget }) {
      const ondone = (result: RestoreResult) => {
        close();
        app.takeRestored(sessionId, result);
      };
      return app.session?.id === sessionId ? { sessionId, target, ondone } : undefined;
    },
  }),
  dialog({
    id: 'trust',
    load: () => import('../protection/TrustDialog.svelte'),
    props: ({ app: { protection, navigator }, close }) =>
      protection.current && {
        project: navigator.project?.name ?? '',
        trust: protection.current.trust,
        answer: (fingerprint: string, trust: boolean) =>
          protection.answer(fingerprint, trust).then(close),
        onclose() {
          protection.putOff();
          close();
        },
      },
    opensItself: ({ protection }) => protection.asksForTrust,
  }),
  dialog({
    id: 'import',
    title: t.importing.title,
    load: () => import('../import/ImportDialog.svelte'),
    props: ({ app, close }) => ({
      onclose() {
        app.importOffer.end();
        close();
      },
    }),
    opensItself: ({ importOffer }) => importOffer.isDue,
  }),
  dialog({
    id: 'sandbox',
    load: () => import('../protection/SandboxDialog.svelte'),
    props: ({ app: { protection } }) =>
      protection.current && {
        sandbox: protection.current.sandbox,
        retry: (setUp: boolean) => protection.refresh(setUp ? 'setUp' : 'retry'),
      },
  }),
];

type DialogRow = (typeof DIALOGS)[number];
export type DialogId = DialogRow['id'];

type SubjectOf<Id extends DialogId> = Parameters<Extract<DialogRow, { id: Id }>['props']>[1];

/** A dialog's id, and its subject unless it can do without. */
export type DialogRequest = {
  [Id in DialogId]: undefined extends SubjectOf<Id>
    ? [id: Id, subject?: SubjectOf<Id>]
    : [id: Id, subject: SubjectOf<Id>];
}[DialogId];
