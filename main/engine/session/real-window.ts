// A window that turned out smaller than the settings or the provider's list said.
import * as z from 'zod';
import { contextBudget, type Model } from '../../core/models';
import { CHARACTERS_PER_TOKEN, IMAGE_TOKENS } from '../../providers/tokens';
import type { Journal } from '../log/journal';
import type { SessionProjection } from '../log/projection';
import type { Workspace } from '../workspace/workspace';

const KEY = 'coppice.realWindow:';
const lesson = z.object({ assumed: z.number(), real: z.number() });

/** A lesson lapses when the user sets another window. */
export function windowOf({ name, contextWindow }: Model, { state }: SessionProjection): number {
  const { data } = lesson.safeParse(state.get(KEY + name));
  return data?.assumed === contextWindow ? Math.min(data.real, contextWindow) : contextWindow;
}

export function learnWindow({ name, contextWindow }: Model, real: number, journal: Journal): void {
  journal.append({ type: 'state', key: KEY + name, value: { assumed: contextWindow, real } });
}

export async function withRealWindow(
  model: Model,
  { journal, workspace }: { journal: Journal; workspace: Workspace },
): Promise<Model> {
  const contextWindow = windowOf(model, journal.projection);
  if (contextWindow === model.contextWindow) return model;
  // Ollama would load the model again for another window.
  if (model.api === 'ollama') return { ...model, contextWindow };
  // Some servers count the room for the reply against the window, so that must shrink too.
  const { configuration, engine } = workspace;
  const maxOutputTokens = Math.min(model.maxOutputTokens, contextWindow >> 2);
  const own = configuration.settings.modelOverrides?.[model.name];
  const modelOverrides = {
    ...configuration.settings.modelOverrides,
    [model.name]: { ...own, contextWindow, maxOutputTokens },
  };
  const settings = { ...configuration.settings, modelOverrides };
  return engine.models.resolve(model.name, { ...configuration, settings });
}

const LONGEST_RESULT = 30_000;
const MOST_DOCUMENT_PAGES = 10;

/** In characters. */
export function resultLimitFor(model: Model): number {
  return Math.min(LONGEST_RESULT, Math.floor((contextBudget(model) / 4) * CHARACTERS_PER_TOKEN));
}

/** The pictures of a document's pages may take an eighth of the budget, besides their text. */
export function documentPagesFor(model: Model): number {
  const fitting = Math.floor(contextBudget(model) / 8 / IMAGE_TOKENS);
  return model.documents ? Math.min(MOST_DOCUMENT_PAGES, fitting) : 0;
}
