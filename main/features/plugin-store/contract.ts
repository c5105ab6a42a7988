import * as z from 'zod';
import { define, id, path } from '../../engine/api/define';
import type { Offer } from '../../engine/plugins/install/installer';
import type { FoundPlugin } from '../../engine/plugins/install/npm-registry';
import type { PluginStatus } from '../../engine/plugins/plugin-set';

export type { FoundPlugin, Offer as PluginOffer };

export interface ListedPlugin extends PluginStatus {
  version: string;
  description: string;
  /** Where it was installed from. `null` for a plugin that is bundled, or was put there by hand. */
  source: string | null;
  /** What the settings hold for it. */
  values: Record<string, unknown>;
}

const name = z.string().min(1).max(200);

export const pluginCommands = {
  /** As they run in that folder. With none, in the user's home. `afresh` loads their files again. */
  'plugin/list': define<ListedPlugin[]>()('owner', () => ({
    folder: z.optional(path),
    afresh: z.optional(z.boolean()),
  })),
  'plugin/search': define<FoundPlugin[]>()('owner', () => ({ words: z.string().max(200) })),
  /** Fetches it to be looked at. Nothing of it runs. A relative path starts from `folder`. */
  'plugin/offer': define<Offer>()('owner', () => ({ source: path, folder: z.optional(path) })),
  'plugin/offerUpdate': define<Offer>()('owner', { name }),
  'plugin/readOffer': define<string>()('owner', { offerId: id, path }),
  'plugin/install': define()('owner', { offerId: id }),
  'plugin/decline': define()('owner', { offerId: id }),
  'plugin/remove': define()('owner', { name }),
  /** In the user's settings: those for the folder's project, if the plugin is that project's. */
  'plugin/enable': define()('owner', () => ({
    name,
    enabled: z.boolean(),
    folder: z.optional(path),
  })),
  /** In the user's settings. No `value` takes the setting out. */
  'plugin/configure': define()('owner', () => ({ name, key: name, value: z.optional(z.json()) })),
};
