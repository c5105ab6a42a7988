<script lang="ts">
  import type { SessionState } from '../backend/contract';
  import { t } from '../locale';
  import ModelSetup from '../setup/ModelSetup.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import { theme } from './theme.svelte';

  const { session, onclose }: { session: SessionState | undefined; onclose: () => void } = $props();
  const services = useServices();
</script>

<Dialog title={t.settings.title} {onclose}>
  <div class="row">
    <h3 class="grow">{t.settings.theme}</h3>
    <Segments
      label={t.settings.theme}
      options={t.settings.themes}
      bind:value={theme.choice.value}
    />
  </div>
  <div class="row models">
    <h3 class="grow">{t.plugins.title}</h3>
    <button class="button" onclick={() => services.openScreen('plugins')}>
      {t.plugins.manage}
    </button>
  </div>
  <h3 class="models">{t.settings.models}</h3>
  <ModelSetup {session} />
</Dialog>

<style>
  .models {
    margin: 18px 0 8px;
  }
</style>
