<script lang="ts">
  import { onMount } from 'svelte';
  import { isPresent } from '../agents/choices';
  import HostedPills from '../agents/HostedPills.svelte';
  import type { Choices, Mode, SessionState, ThinkingLevel } from '../backend/contract';
  import { modelOptions, prefetchModels } from '../models/model-options';
  import { t } from '../locale';
  import Picker from '../ui/Picker.svelte';
  import { useServices } from '../ui/services';
  import { MODES } from './modes';

  interface Props {
    current: SessionState;
    choose: (choices: Choices) => void;
    /** Another agent has been picked. Coppice's own has the empty name. */
    onagent: (agent: string) => void;
  }

  const { current, choose, onagent }: Props = $props();
  const services = useServices();
  const { backend, toasts } = services;
  const LEVELS: ThinkingLevel[] = ['off', 'low', 'medium', 'high', 'xhigh', 'max'];
  // None is the name of a model, which has a slash after its provider.
  const [REFRESH, MANAGE, AGENT] = ['refresh', 'manage', '/agent/'];

  async function listModels() {
    const [listing, agents] = await Promise.all([
      backend.call('model/list', { sessionId: current.id }),
      backend.call('agent/list', { folder: current.cwd }),
    ]);
    return [
      ...modelOptions(listing),
      ...agents.filter(isPresent).map(({ name, title }) => ({
        value: AGENT + name,
        label: title,
        description: t.agents.another,
      })),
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
    else if (model.startsWith(AGENT)) onagent(model.slice(AGENT.length));
    else choose({ model });
  }

  onMount(() => prefetchModels(backend, current.id));
</script>

{#if current.hosted}
  <HostedPills sessionId={current.id} cwd={current.cwd} hosted={current.hosted} {onagent} />
{:else}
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
{/if}
<Picker
  label={t.composer.mode}
  shown={current.mode}
  value={current.mode}
  danger={current.mode === 'auto'}
  load={() => MODES}
  onpick={(mode) => choose({ mode: mode as Mode })}
/>
