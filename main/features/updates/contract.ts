import * as z from 'zod';
import { define } from '../../engine/api/define';

export interface UpdateStatus {
  current: string;
  /** `null` while no release address is configured. */
  latest: string | null;
  isNewer: boolean;
}

/** Each event is the whole of it. */
export interface UpdateNotice {
  current: string;
  /** A newer version that the user has not dismissed. */
  offered: string | null;
  canInstall: boolean;
  isInstalling: boolean;
}

export const updateCommands = {
  'update/check': define<UpdateStatus>()('owner', {}),
  /** Downloads the update and restarts the app, which asks first if agents are working. */
  'update/install': define()('owner', {}),
  'update/dismiss': define()('owner', () => ({ version: z.string().max(100) })),
};

export const updateTopics = { update: define<UpdateNotice>()('owner', {}) };
