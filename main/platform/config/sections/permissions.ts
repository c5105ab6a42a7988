import * as z from 'zod';
import { modeNamed, MODES } from '../../../core/permissions';
import { orSay } from '../../../core/text/issues';
import { msg } from '../../../core/text/phrase';
import { problemWith, type RuleList } from '../../permissions/rules';

export const PRESET_NAMES = ['guard', 'read-only-shell', 'tests'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

const mode = z.preprocess(
  (name) => (typeof name === 'string' ? (modeNamed(name) ?? name) : name),
  z.enum(MODES),
);
const rules = (list: RuleList) =>
  z.array(
    z.string().refine(
      (text) => problemWith(text, list) === undefined,
      orSay((input) => problemWith(String(input), list)),
    ),
  );
const presets = z.array(z.enum(PRESET_NAMES));
const risk = z.number().min(0).max(1);

/** The top-level keys of the settings that belong to permissions. */
export const permissionSettings = {
  permissions: z
    .strictObject({
      mode,
      allow: rules('allow'),
      ask: rules('ask'),
      softDeny: rules('softDeny'),
      deny: rules('deny'),
      presets,
      disabledPresets: presets,
      secondOpinion: z.boolean(),
      riskThresholds: z.strictObject({ safe: risk, risky: risk, dangerous: risk }).partial(),
    })
    .partial(),
  judgeModel: z.string().regex(/^[^/\s]+\/\S+$/, orSay(msg`expected PROVIDER/MODEL`)),
};

export type PermissionSettings = z.infer<typeof permissionSettings.permissions>;
