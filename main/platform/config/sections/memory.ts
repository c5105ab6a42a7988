import * as z from 'zod';
import { orSay } from '../../../core/text/issues';
import { msg } from '../../../core/text/phrase';

export const memorySettings = {
  instructions: z.union(
    [z.string(), z.array(z.string())],
    orSay(msg`expected a text or a list of texts`),
  ),
  memory: z.strictObject({ enabled: z.boolean(), tidy: z.boolean() }).partial(),
};
