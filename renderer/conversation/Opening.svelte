<!-- What a session shows before its first message. -->
<script lang="ts">
  import type { SessionState } from '../backend/contract';
  import { t } from '../locale';
  import ModelSetup from '../setup/ModelSetup.svelte';
  import Placeholder from '../ui/Placeholder.svelte';

  const { current, projectName }: { current: SessionState; projectName: string } = $props();
</script>

{#if current.modelProblem}
  <div class="scroller">
    <div class="setup">
      <h2>{t.setup.title}</h2>
      <p class="dim">{current.model ? current.modelProblem : t.setup.text}</p>
      <ModelSetup session={current} />
    </div>
  </div>
{:else}
  <Placeholder title={t.conversation.emptyTitle(projectName)} text={t.conversation.emptyText} />
{/if}

<style>
  .scroller {
    display: flex;
    flex: 1;
    overflow-y: auto;
  }
  .setup {
    width: min(520px, 100%);
    margin: auto;
    padding: 20px;
  }
  h2 {
    font-size: 15px;
  }
  p {
    margin: 2px 0 12px;
    overflow-wrap: anywhere;
  }
</style>
