import type { Environment } from '../config/home';

const SEARCH_PATHS = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'];

/** An AppImage puts its own libraries and programs first, and the user's commands must not find them. */
export function outsideAppImage(environment: Environment): Environment {
  const { APPIMAGE, APPDIR } = environment;
  if (!APPIMAGE || !APPDIR) return environment;
  const result = { ...environment };
  for (const name of SEARCH_PATHS) {
    const kept = environment[name]
      ?.split(':')
      .filter((each) => !`${each}/`.startsWith(`${APPDIR}/`));
    if (kept?.length) result[name] = kept.join(':');
    else Reflect.deleteProperty(result, name);
  }
  return result;
}
