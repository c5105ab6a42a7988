import type { Environment } from '../platform/config/home';

/** The runtime that mounts an image sets these. zsh would give `ARGV0` to every program as its name. */
const OF_THE_RUNTIME = ['APPIMAGE', 'APPDIR', 'ARGV0', 'OWD'];
/** What the image's `AppRun` script puts after the user's `XDG_DATA_DIRS`. */
const APPENDED_DATA_FOLDERS = /:\/usr\/share\/gnome:\/usr\/local\/share\/:\/usr\/share\/$/;

/** The image that `program` runs from. Editors that are AppImages leave the variables set for what they start. */
function appImageOf(program: string, { APPIMAGE, APPDIR }: Environment): string | undefined {
  return APPDIR && program.startsWith(`${APPDIR}/`) ? APPIMAGE : undefined;
}

/** Noted at the start, since the variables that tell it do not stay. */
export const ownAppImage = appImageOf(process.execPath, process.env);

/** An AppImage puts its own folders first in search paths, and the user's commands must not find them. */
export function outsideAppImage(program: string, environment: Environment): Environment {
  if (!appImageOf(program, environment)) return environment;
  const isInImage = (folder: string) => `${folder}/`.startsWith(`${environment.APPDIR}/`);
  const XDG_DATA_DIRS = environment.XDG_DATA_DIRS?.replace(APPENDED_DATA_FOLDERS, '');
  const variables = Object.entries({ ...environment, XDG_DATA_DIRS }).flatMap(([name, value]) => {
    const kept = value?.split(':').filter((folder) => !isInImage(folder)) ?? [];
    return kept.length > 0 && !OF_THE_RUNTIME.includes(name)
      ? [[name, kept.join(':')] as const]
      : [];
  });
  return Object.fromEntries(variables);
}
