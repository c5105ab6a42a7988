<script lang="ts">
  import { onMount } from 'svelte';
  import type { Choices, Mode, SessionState, ThinkingLevel } from '../backend/contract';
  import { modelOptions, prefetchModels } from '../models/model-options';
  import { t } from '../locale';
  import Picker from '../ui/Picker.svelte';
  import { useServices } from '../ui/services';
  import { MODES } from './modes';

  const { current, choose }: { current: SessionState; choose: (choices: Choices) => void } =
    $props();
  const services = useServices();
  const { backend, toasts } = services;
  const LEVELS: ThinkingLevel[] = ['off', 'low', 'medium', 'high', 'xhigh', 'max'];
  // Neither is the name of a model, which has a slash.
  const [REFRESH, MANAGE] = ['refresh', 'manage'];

  async function listModels() {
    return [
      ...modelOptions(await backend.call('model/list', { sessionId: current.id })),
      { value: REFRESH, label: t.endpoints.refresh },
      { value: MANAGE, label: t.composer.manageModels },
    ];
  }

  async function refresh() {
    const listing = await backend.call('model/list', { sessionId: current.id, refresh: true });
    for (const { problem } of listing.problems) toasts.report(problem);
    toasts.note(t.endpoints.refreshed(listing.models.length));
  }

  function pickModel(model: string) {
    if (model === REFRESH) refresh().catch(toasts.report);
    else if (model === MANAGE) services.openSettings();
    else choose({ model });
  }

  onMount(() => prefetchModels(backend, current.id));
</script>

<Picker
  label={t.composer.model}
  shown={current.model ?? t.composer.noModel}
  value={current.model}
  load={listModels}
  onpick={pickModel}
/>
<Picker
  label={t.composer.effort}
  shown={t.composer.effortIs(current.thinking)}
  value={current.thinking}
  load={() => LEVELS.map((value) => ({ value }))}
  onpick={(level) => choose({ thinking: level as ThinkingLevel })}
/>
<Picker
  label={t.composer.mode}
  shown={current.mode}
  value={current.mode}
  danger={current.mode === 'auto'}
  load={() => MODES}
  onpick={(mode) => choose({ mode: mode as Mode })}
/>
