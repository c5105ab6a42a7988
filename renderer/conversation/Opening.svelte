<!-- What a session shows before its first message. -->
<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Laptop from '@lucide/svelte/icons/laptop';
  import Server from '@lucide/svelte/icons/server';
  import FoundAgents from '../agents/FoundAgents.svelte';
  import type { ProviderStatus, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import AddEndpoint from '../models/AddEndpoint.svelte';
  import ModelSetup from '../models/ModelSetup.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';

  interface Props {
    current: SessionState;
    projectName: string;
    onagent: (agent: string) => void;
  }

  const { current, projectName, onagent }: Props = $props();
  const services = useServices();
  const openWizard = () => services.openScreen('setup');
  // A model that is named but cannot be used mostly lacks its key.
  const isNamed = $derived(current.model !== null);
  let way = $derived<'key' | 'endpoint' | undefined>(isNamed ? 'key' : undefined);
  const toggle = (chosen: typeof way) => (way = way === chosen ? undefined : chosen);

  /** A server that lists no model has its name typed on its card. */
  function onadded({ models }: ProviderStatus) {
    if (models.length === 0) way = 'key';
  }
</script>

{#if current.modelProblem}
  <div class="scroller">
    <div class="setup">
      <h2>{t.setup.title}</h2>
      <p class="dim">{current.model ? current.modelProblem : t.setup.text}</p>
      <div class="ways">
        <button onclick={openWizard}>
          <Laptop size={20} />
          <strong>{t.firstRun.local}</strong>
          <span class="dim">{t.firstRun.localText}</span>
        </button>
        <button aria-expanded={way === 'key'} onclick={() => toggle('key')}>
          <KeyRound size={20} />
          <strong>{t.firstRun.key}</strong>
          <span class="dim">{t.firstRun.keyText}</span>
        </button>
        <button aria-expanded={way === 'endpoint'} onclick={() => toggle('endpoint')}>
          <Server size={20} />
          <strong>{t.firstRun.server}</strong>
          <span class="dim">{t.endpoints.meaning}</span>
        </button>
      </div>
      <FoundAgents cwd={current.cwd} {onagent} />
      {#if way === 'key'}
        <ModelSetup session={current} keysOnly />
      {:else if way === 'endpoint'}
        <AddEndpoint session={current} {onadded} onclose={() => (way = undefined)} />
      {/if}
    </div>
  </div>
{:else}
  <Placeholder
    title={t.conversation.emptyTitle(projectName)}
    text={current.hosted ? t.agents.unconfined : t.conversation.emptyText}
  >
    {#if current.model?.startsWith('ollama/')}
      <button class="pill" onclick={openWizard}>{t.firstRun.check}</button>
    {/if}
  </Placeholder>
{/if}

<style>
  .scroller {
    display: flex;
    flex: 1;
    overflow-y: auto;
  }
  .setup {
    width: min(720px, 100%);
    margin: auto;
    padding: 20px;
  }
  h2 {
    font-size: 17px;
  }
  p {
    margin: 2px 0 16px;
    overflow-wrap: anywhere;
  }
  .ways {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(200px, 1fr));
    gap: 10px;
    margin-bottom: 12px;
  }
  .ways button {
    display: grid;
    align-content: start;
    gap: 3px;
    padding: 16px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
  }
  .ways button:hover,
  .ways [aria-expanded='true'] {
    border-color: var(--accent);
  }
  .ways :global(svg) {
    margin-bottom: 8px;
    color: var(--accent);
  }
  strong {
    font-size: 14px;
    font-weight: 600;
  }
  @media (width < 560px) {
    .ways {
      grid-template-columns: minmax(0, 1fr);
    }
    .ways button {
      grid-template-columns: auto minmax(0, 1fr);
      column-gap: 12px;
      padding: 12px;
    }
    .ways :global(svg) {
      grid-row: span 2;
    }
  }
</style>
