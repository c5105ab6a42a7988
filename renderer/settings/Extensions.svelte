<!-- What the open session's folder has, whichever file brings it. -->
<script lang="ts">
  import { t } from '../locale';
  import { live } from '../ui/live.svelte';
  import { useServices } from '../ui/services';
  import type { Layer } from './layer.svelte';
  import Listing from './Listing.svelte';
  import McpServers from './McpServers.svelte';
  import Row from './Row.svelte';

  interface Props {
    layer: Layer;
    sessionId: string | undefined;
    folder: string | undefined;
    ontrust: () => void;
    onclose: () => void;
  }

  const { layer, sessionId, folder, ontrust, onclose }: Props = $props();
  const services = useServices();
  const { backend, toasts } = services;
  const id = $derived(sessionId);
  const place = $derived(id ? { sessionId: id } : { folder });
  const extensions = $derived(live(backend, 'extensions', place));

  // The view is new after each save, and when the user comes back from editing the file.
  $effect(() => {
    if (layer.view) backend.call('extensions/reread', place).catch(toasts.report);
  });
</script>

<McpServers {layer} {extensions} {sessionId} {ontrust} {onclose} />
{#if extensions}
  <Listing kind="skills" {extensions} />
  <Listing kind="hooks" {extensions} />
{/if}
<Row label={t.plugins.title} hint={t.settings.pluginsHint} keywords={['plugins']}>
  <button class="button" onclick={() => services.openScreen('plugins')}>{t.plugins.manage}</button>
</Row>
