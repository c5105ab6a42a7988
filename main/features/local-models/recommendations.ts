import { canonicalName } from '../../providers/ollama-api';
import { CATALOGUE } from './catalogue';
import {
  defaultWindow,
  USUAL_WINDOW,
  windowChoice,
  windowSizes,
  type Fit,
  type ModelShape,
  type Room,
  type WindowChoice,
} from './memory';
import type { InstalledModel } from './server';

export interface LocalModel extends Omit<InstalledModel, 'presetWindow' | 'cacheBytesPerToken'> {
  installed: boolean;
  recommended: boolean;
  /** With the default window. */
  fit: Fit;
  windows: WindowChoice[];
  defaultWindow: number;
  /** The window that the settings, the variables or its Modelfile ask for. */
  savedWindow: number | undefined;
}

interface Circumstances {
  room: Room | undefined;
  cacheType?: string;
  savedWindowOf(model: ModelShape): number | undefined;
}

const FIT_RANKS: Record<Fit, number> = { gpu: 0, cpu: 0, unknown: 0, split: 2, too_large: 3 };
// For a server whose hardware is not known.
const SAFE_OFFER = 'qwen3.5:4b';

/** The installed models, then those to download. In each group the best that fits comes first. */
export function recommend(installed: InstalledModel[], given: Circumstances): LocalModel[] {
  const offerFor = (name: string) => CATALOGUE.find((offer) => offer.name === canonicalName(name));
  const here = installed.map((model) => {
    const { cacheBytesPerToken } = offerFor(model.name) ?? model;
    return { ...assess({ ...model, cacheBytesPerToken }, given), tools: model.tools };
  });
  const offers = CATALOGUE.filter(
    (offer) => !here.some(({ name }) => offerFor(name) === offer),
  ).map((offer) => ({ ...assess(offer, given), installed: false }));
  const models = [...here.sort(bestFirst), ...offers.sort(bestFirst)];
  const best = models.find(({ name, installed, tools, fit }) => {
    if (tools === false || fit === 'too_large') return false;
    if (installed) return true;
    return fit === 'unknown' ? name === SAFE_OFFER : fit !== 'cpu' || offerFor(name)?.isLight;
  });
  const rank = (model: LocalModel) => (model.installed ? 0 : 2) + (model === best ? 0 : 1);
  if (best) best.recommended = true;
  return models.sort((a, b) => rank(a) - rank(b));
}

function assess(model: ModelShape, given: Circumstances): LocalModel {
  const { name, bytes, longestWindow } = model;
  const { room, cacheType } = given;
  const saved = given.savedWindowOf(model);
  const usual = defaultWindow(model, room, cacheType);
  return {
    name,
    bytes,
    installed: true,
    tools: true,
    recommended: false,
    fit: usual.fit,
    longestWindow,
    windows: windowSizes(model, saved).map((size) => windowChoice(model, size, room, cacheType)),
    defaultWindow: usual.tokens,
    savedWindow: saved && Math.min(saved, longestWindow ?? Infinity),
  };
}

/** Of models that fit with the usual window, the larger is better. Of the others, the smaller. */
function bestFirst(a: LocalModel, b: LocalModel): number {
  const rank = ({ tools, fit, defaultWindow: window }: LocalModel) =>
    (tools === false ? 10 : 0) + (FIT_RANKS[fit] || (window < USUAL_WINDOW ? 1 : 0));
  return rank(a) - rank(b) || (rank(a) === 0 ? b.bytes - a.bytes : a.bytes - b.bytes);
}
