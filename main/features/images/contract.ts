import * as z from 'zod';
import { define, id } from '../../engine/api/define';

export interface NamedImage {
  /** As the text names it. */
  path: string;
  /** Absolute, with its links followed. */
  file: string;
  mediaType: string;
  /** In base64. */
  data: string;
}

export const imagesCommands = {
  /** The image files that a row names, as they are now. `source` is the row's `imageSource`. */
  'images/named': define<NamedImage[]>()('viewer', () => ({
    sessionId: id,
    source: z.string().max(200),
  })),
};
