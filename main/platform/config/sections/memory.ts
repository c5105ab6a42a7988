import * as z from 'zod';

export const memorySettings = {
  instructions: z.union([z.string(), z.array(z.string())], 'expected a text or a list of texts'),
  memory: z.strictObject({ enabled: z.boolean(), tidy: z.boolean() }).partial(),
};
