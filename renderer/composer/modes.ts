import type { Mode } from '../backend/contract';
import { t } from '../locale';

export const MODES = Object.entries(t.composer.modes).map(([value, description]) => ({
  value: value as Mode,
  description,
}));
