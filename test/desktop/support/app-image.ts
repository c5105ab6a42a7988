// The runtime that mounts an AppImage cannot be had without GitHub. This script does what it does
// once the image is mounted, and then runs electron-builder's real `AppRun`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateAppRunScript } from 'app-builder-lib/out/targets/appimage/appImageUtil.js';

export function appImageScript(world, mount) {
  const appRun = join(world.root, 'AppRun');
  const names = { ExecutableName: 'coppice-desktop', ProductName: 'Coppice' };
  writeFileSync(appRun, generateAppRunScript(names), { mode: 0o755 });
  return `#!/bin/sh\nAPPIMAGE="$0" ARGV0="$0" OWD="$PWD" APPDIR='${mount}' exec '${appRun}' "$@"\n`;
}

export function writeAppImage(world, mount) {
  const image = join(world.root, 'Coppice.AppImage');
  writeFileSync(image, appImageScript(world, mount), { mode: 0o755 });
  return image;
}
