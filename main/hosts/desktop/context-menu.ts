import {
  Menu,
  type BrowserWindow,
  type ContextMenuParams,
  type MenuItemConstructorOptions as Item,
  type WebContents,
} from 'electron';
import { t } from '../speech';

const MOST_SUGGESTIONS = 5;

/** Electron has no menu of its own for the right button. */
export function installContextMenu(window: BrowserWindow, webContents = window.webContents): void {
  webContents.on('context-menu', (_event, params) => {
    const items = [...spellingItems(webContents, params), ...editItems(params)];
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
  });
}

function spellingItems(webContents: WebContents, params: ContextMenuParams): Item[] {
  const { misspelledWord, dictionarySuggestions, isEditable } = params;
  if (!isEditable || !misspelledWord) return [];
  return [
    ...dictionarySuggestions
      .slice(0, MOST_SUGGESTIONS)
      .map((word) => ({ label: word, click: () => webContents.replaceMisspelling(word) })),
    {
      label: t`Add to Dictionary`,
      click: () => webContents.session.addWordToSpellCheckerDictionary(misspelledWord),
    },
    { type: 'separator' },
  ];
}

function editItems({ isEditable, selectionText, editFlags }: ContextMenuParams): Item[] {
  if (!isEditable) return selectionText ? [{ role: 'copy', label: t`Copy` }] : [];
  return [
    { role: 'cut', label: t`Cut`, enabled: editFlags.canCut },
    { role: 'copy', label: t`Copy`, enabled: editFlags.canCopy },
    { role: 'paste', label: t`Paste`, enabled: editFlags.canPaste },
    { type: 'separator' },
    { role: 'selectAll', label: t`Select All`, enabled: editFlags.canSelectAll },
  ];
}
