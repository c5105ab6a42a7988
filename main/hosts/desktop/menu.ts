import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { MenuAction } from '../../contract';
import { role, strings } from './strings';

export interface MenuOptions {
  recentProjects: string[];
  act(action: MenuAction): void;
  openProject(folder: string): void;
}

const separator: Item = { type: 'separator' };

export function installMenu(options: MenuOptions, platform = process.platform): void {
  // The page handles these keys itself, since a focused terminal must be able to keep them.
  const item = (label: string, action: MenuAction, accelerator?: string): Item => ({
    label,
    accelerator,
    registerAccelerator: false,
    click: () => options.act(action),
  });
  const recent = options.recentProjects.map((folder) => ({
    label: folder.replaceAll('&', '&&'),
    click: () => options.openProject(folder),
  }));
  const onMac = platform === 'darwin';
  const template: Item[] = [
    ...(onMac ? [{ role: 'appMenu', submenu: appItems() } as const] : []),
    {
      label: strings.file,
      submenu: [
        item(strings.newAgent, 'new_agent', 'CmdOrCtrl+N'),
        item(strings.share, 'share'),
        item(strings.addProject, 'add_project'),
        { label: strings.openRecent, enabled: recent.length > 0, submenu: recent },
        item(strings.connect, 'connect'),
        separator,
        item(strings.settings, 'settings', 'CmdOrCtrl+,'),
        separator,
        role(onMac ? 'close' : 'quit'),
      ],
    },
    { ...role('editMenu'), submenu: editItems(onMac) },
    {
      label: strings.view,
      submenu: [
        item(strings.palette, 'palette', 'CmdOrCtrl+K'),
        item(strings.board, 'board', 'CmdOrCtrl+Shift+B'),
        item(strings.sidebar, 'toggle_sidebar', 'CmdOrCtrl+B'),
        item(strings.changes, 'toggle_changes', 'CmdOrCtrl+Shift+D'),
        item(strings.terminal, 'toggle_terminal', 'Ctrl+`'),
        separator,
        role('resetZoom'),
        role('zoomIn'),
        role('zoomOut'),
        separator,
        role('togglefullscreen'),
        role('toggleDevTools'),
      ],
    },
    // Elsewhere this menu would take Ctrl+W and Ctrl+M from the terminal.
    ...(onMac ? [{ ...role('windowMenu'), submenu: windowItems() }] : []),
    {
      label: strings.help,
      role: 'help',
      submenu: [
        item(strings.keys, 'keys', 'CmdOrCtrl+/'),
        item(strings.copyDiagnostics, 'copy_diagnostics'),
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

// Electron would fill these three menus by itself, but only in English.
function appItems(): Item[] {
  const hiding = [role('hide'), role('hideOthers'), role('unhide')];
  return [
    role('about'),
    separator,
    role('services'),
    separator,
    ...hiding,
    separator,
    role('quit'),
  ];
}

function editItems(onMac: boolean): Item[] {
  const clipboard = [role('cut'), role('copy'), role('paste')];
  const plainPaste = onMac ? [role('pasteAndMatchStyle')] : [];
  return [
    role('undo'),
    role('redo'),
    separator,
    ...clipboard,
    ...plainPaste,
    role('delete'),
    role('selectAll'),
  ];
}

function windowItems(): Item[] {
  return [role('minimize'), role('zoom'), separator, role('front')];
}
