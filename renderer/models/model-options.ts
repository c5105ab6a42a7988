import type { Backend } from '../backend/backend.svelte';
import type { ModelListing } from '../backend/contract';
import { t } from '../locale';
import { shortCount } from '../ui/format';

const prefetched = new WeakSet<Backend>();

/** Has the lists fetched once in the background, so that they are there when someone looks. */
export function prefetchModels(backend: Backend, sessionId: string): void {
  if (prefetched.has(backend)) return;
  prefetched.add(backend);
  backend.call('model/list', { sessionId }).catch(() => prefetched.delete(backend));
}

export function modelOptions({ models }: ModelListing) {
  return models.map(({ name, tools, favourite, contextWindow }) => ({
    value: name,
    label: tools === false ? t.setup.noTools(name) : name,
    description: [
      favourite && t.endpoints.favouriteMark,
      contextWindow && shortCount(contextWindow),
    ]
      .filter(Boolean)
      .join(' '),
  }));
}
