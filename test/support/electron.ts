// Stands in for Electron. Its members are held to Electron's own types, and every message between
// the two sides is structured-cloned, as it is over real IPC.
import { EventEmitter } from 'node:events';
import type * as Electron from 'electron';

const emitter = <Type>(members: Partial<Type>) => Object.assign(new EventEmitter(), members);

export function createElectron({ isFirstInstance = true, isPackaged = false } = {}) {
  const seen = {
    windows: [] as BrowserWindow[],
    menu: [] as unknown[],
    opened: [] as string[],
    errors: [] as string[],
    clipboard: '',
    badge: 0,
    timesShown: 0,
    notifications: [] as Notification[],
    popups: [] as unknown[],
    corrections: [] as string[],
    questions: [] as string[],
    buttonToPress: '',
    powerBlockers: new Map<number, string>(),
    tray: undefined as unknown,
    quit: false,
    exitCode: undefined as number | undefined,
    folderToPick: '',
    exposed: {} as Record<string, unknown>,
    serve: undefined as unknown,
  };
  let blockersStarted = 0;
  const invokeHandlers = new Map<string, (...args: never[]) => unknown>();

  class BrowserWindow extends EventEmitter {
    readonly mainFrame = { url: '' };
    openHandler: unknown;
    readonly webContents = emitter<Electron.WebContents>({
      mainFrame: this.mainFrame as Electron.WebFrameMain,
      session: {
        setPermissionRequestHandler: () => undefined,
        flushStorageData: () => undefined,
      } as Partial<Electron.Session> as Electron.Session,
      setWindowOpenHandler: (handler) => void (this.openHandler = handler),
      isDestroyed: () => false,
      replaceMisspelling: (word) => void seen.corrections.push(word),
      send: (channel, ...args) => void ipcRenderer.emit(channel, {}, ...structuredClone(args)),
    });

    constructor(readonly options: Electron.BrowserWindowConstructorOptions) {
      super();
      seen.windows.push(this);
      Object.assign(this, {
        loadURL: async (url) => void (this.mainFrame.url = url),
        getNormalBounds: () => ({ x: 10, y: 20, width: 900, height: 700 }),
        isMaximized: () => false,
        isMinimized: () => false,
        isDestroyed: () => false,
        show: () => void (seen.timesShown++, this.emit('show')),
        hide: () => undefined,
        flashFrame: (flag) => void (seen.badge = Number(flag)),
      } satisfies Partial<Electron.BrowserWindow>);
    }
  }

  class Notification extends EventEmitter {
    static isSupported = () => true;

    constructor(readonly options: Electron.NotificationConstructorOptions) {
      super();
      Object.assign(this, {
        show: () => void seen.notifications.push(this),
        close: () => void (seen.notifications = seen.notifications.filter((each) => each !== this)),
      } satisfies Partial<Electron.Notification>);
    }
  }

  class Tray extends EventEmitter {
    constructor(image: string) {
      super();
      const shown = { image, toolTip: '', menu: [] as unknown[] };
      seen.tray = shown;
      Object.assign(this, {
        setToolTip: (text) => void (shown.toolTip = text),
        setContextMenu: (menu) => void (shown.menu = menu?.items ?? []),
        destroy: () => void (seen.tray = undefined),
      } satisfies Partial<Electron.Tray>);
    }
  }

  const fromPage = () => {
    const { webContents, mainFrame } = seen.windows[seen.windows.length - 1];
    return { sender: webContents, senderFrame: mainFrame };
  };
  const ipcMain = emitter<Electron.IpcMain>({
    handle: (channel, handler) => void invokeHandlers.set(channel, handler),
  });
  const ipcRenderer: EventEmitter = emitter<Electron.IpcRenderer>({
    send: (channel, ...args) => void ipcMain.emit(channel, fromPage(), ...structuredClone(args)),
    invoke: async (channel, ...args) =>
      structuredClone(
        await invokeHandlers.get(channel)?.(...([fromPage(), ...structuredClone(args)] as never[])),
      ),
  });

  const electron = {
    BrowserWindow,
    Notification,
    Tray,
    ipcMain,
    ipcRenderer,
    app: emitter<Electron.App>({
      isPackaged,
      whenReady: async () => undefined,
      requestSingleInstanceLock: () => isFirstInstance,
      getPath: () => process.env.HOME ?? '',
      getVersion: () => '0.0.0',
      getLocale: () => 'en-US',
      getPreferredSystemLanguages: () => ['en-US'],
      setBadgeCount: (count = 0) => (seen.badge = count) >= 0,
      quit: () => void (seen.quit = true),
      exit: (code) => void (seen.exitCode = code),
    }),
    Menu: {
      buildFromTemplate: (items) =>
        ({ items, popup: () => seen.popups.push(items) }) as unknown as Electron.Menu,
      setApplicationMenu: (menu) => void (seen.menu = menu?.items ?? []),
    } satisfies Partial<typeof Electron.Menu>,
    protocol: {
      registerSchemesAsPrivileged: () => undefined,
      handle: (_scheme, handler) => void (seen.serve = handler),
    } satisfies Partial<Electron.Protocol>,
    dialog: {
      showErrorBox: (_title, text) => void seen.errors.push(text),
      showMessageBox: async (given: unknown) => {
        const { message, buttons = [] } = given as Electron.MessageBoxOptions;
        seen.questions.push(message);
        return { response: buttons.indexOf(seen.buttonToPress), checkboxChecked: false };
      },
      showOpenDialog: async () => ({ canceled: false, filePaths: [seen.folderToPick] }),
    } satisfies Partial<Electron.Dialog>,
    clipboard: {
      writeText: async (text) => void (seen.clipboard = text),
    } satisfies Partial<Electron.Clipboard>,
    shell: {
      openExternal: async (url) => void seen.opened.push(url),
    } satisfies Partial<Electron.Shell>,
    powerSaveBlocker: {
      start(type) {
        seen.powerBlockers.set(blockersStarted, type);
        return blockersStarted++;
      },
      stop: (id) => seen.powerBlockers.delete(id),
    } satisfies Partial<Electron.PowerSaveBlocker>,
    nativeTheme: { shouldUseDarkColors: true } satisfies Partial<Electron.NativeTheme>,
    screen: {
      getAllDisplays: () => [
        { workArea: { x: 0, y: 0, width: 1920, height: 1080 } } as Electron.Display,
      ],
    } satisfies Partial<Electron.Screen>,
    contextBridge: {
      exposeInMainWorld: (name, api) => void (seen.exposed[name] = api),
    } satisfies Partial<Electron.ContextBridge>,
    webUtils: { getPathForFile: () => seen.folderToPick } satisfies Partial<Electron.WebUtils>,
  };
  return { electron, seen };
}
