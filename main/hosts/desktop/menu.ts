import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { MenuAction } from '../../contract';
import { t } from '../speech';

export interface MenuOptions {
  recentProjects: string[];
  act(action: MenuAction): void;
  openProject(folder: string): void;
}

const separator: Item = { type: 'separator' };
/** Electron's own labels for its roles are English in every language. */
const role = (name: Item['role'], label: string): Item => ({ role: name, label });

export function installMenu(options: MenuOptions): void {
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
  const onMac = process.platform === 'darwin';
  const template: Item[] = [
    ...(onMac ? [{ role: 'appMenu', submenu: appItems() } as const] : []),
    {
      label: t`File`,
      submenu: [
        item(t`New Agent`, 'new_agent', 'CmdOrCtrl+N'),
        item(t`Share…`, 'share'),
        item(t`Add Project…`, 'add_project'),
        { label: t`Open Recent`, enabled: recent.length > 0, submenu: recent },
        item(t`Connect to Host…`, 'connect'),
        separator,
        item(t`Settings…`, 'settings', 'CmdOrCtrl+,'),
        separator,
        onMac ? role('close', t`Close Window`) : role('quit', t`Quit Coppice`),
      ],
    },
    { role: 'editMenu', label: t`Edit`, submenu: editItems(onMac) },
    {
      label: t`View`,
      submenu: [
        item(t`Command Palette…`, 'palette', 'CmdOrCtrl+K'),
        item(t`Board`, 'board', 'CmdOrCtrl+Shift+B'),
        item(t`Sidebar`, 'toggle_sidebar', 'CmdOrCtrl+B'),
        item(t`Changes`, 'toggle_changes', 'CmdOrCtrl+Shift+D'),
        item(t`Terminal`, 'toggle_terminal', 'Ctrl+`'),
        separator,
        role('resetZoom', t`Actual Size`),
        role('zoomIn', t`Zoom In`),
        role('zoomOut', t`Zoom Out`),
        separator,
        role('togglefullscreen', t`Toggle Full Screen`),
        role('toggleDevTools', t`Toggle Developer Tools`),
      ],
    },
    // Elsewhere this menu would take Ctrl+W and Ctrl+M from the terminal.
    ...(onMac ? [{ role: 'windowMenu', label: t`Window`, submenu: windowItems() } as const] : []),
    {
      label: t`Help`,
      role: 'help',
      submenu: [
        item(t`Keyboard Shortcuts`, 'keys', 'CmdOrCtrl+/'),
        item(t`Copy Diagnostics`, 'copy_diagnostics'),
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

// Electron would fill these three menus by itself, but only in English.
function appItems(): Item[] {
  return [
    role('about', t`About Coppice`),
    separator,
    role('services', t`Services`),
    separator,
    role('hide', t`Hide Coppice`),
    role('hideOthers', t`Hide Others`),
    role('unhide', t`Show All`),
    separator,
    role('quit', t`Quit Coppice`),
  ];
}

function editItems(onMac: boolean): Item[] {
  const clipboard = [role('cut', t`Cut`), role('copy', t`Copy`), role('paste', t`Paste`)];
  const plainPaste = onMac ? [role('pasteAndMatchStyle', t`Paste and Match Style`)] : [];
  return [
    role('undo', t`Undo`),
    role('redo', t`Redo`),
    separator,
    ...clipboard,
    ...plainPaste,
    role('delete', t`Delete`),
    role('selectAll', t`Select All`),
  ];
}

function windowItems(): Item[] {
  return [
    role('minimize', t`Minimize`),
    role('zoom', t`Zoom`),
    separator,
    role('front', t`Bring All to Front`),
  ];
}
