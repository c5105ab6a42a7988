import * as z from 'zod';
import { MODES } from '../core/permissions';

/** The top-level keys of the settings that belong to permissions. */
export const permissionSettings = {
  permissions: z.strictObject({ mode: z.enum(MODES) }).partial(),
};
