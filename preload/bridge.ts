import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge, DesktopChannel, EngineMessage, MenuAction } from '../main/contract';

const channel = (name: DesktopChannel) => name;

const bridge: DesktopBridge<File> = {
  send: (message) => ipcRenderer.send(channel('coppice:message'), message),
  onMessage(listener) {
    ipcRenderer.on(channel('coppice:message'), (_event, message: EngineMessage) =>
      listener(message),
    );
  },
  onMenu(listener) {
    ipcRenderer.on(channel('coppice:menu'), (_event, action: MenuAction) => listener(action));
  },
  pickFolder: () => ipcRenderer.invoke(channel('coppice:pick-folder')),
  pathOf: (file) => webUtils.getPathForFile(file),
  copy: (text) => ipcRenderer.invoke(channel('coppice:copy'), text),
  notify: (notice) => ipcRenderer.send(channel('coppice:notify'), notice),
  onOpen(listener) {
    ipcRenderer.on(channel('coppice:open'), (_event, sessionId: string) => listener(sessionId));
  },
  setBadge: (count) => ipcRenderer.send(channel('coppice:badge'), count),
  placePage: (placement) => ipcRenderer.invoke(channel('coppice:place-page'), placement),
  quit: () => ipcRenderer.send(channel('coppice:quit')),
};

contextBridge.exposeInMainWorld('coppiceDesktop', bridge);
