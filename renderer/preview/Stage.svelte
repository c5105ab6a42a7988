<!-- The room for the page. A size that does not fit is drawn smaller. -->
<script lang="ts">
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { forwarded } from '../ui/forwarded';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import HostedPage from './HostedPage.svelte';
  import MirroredPage from './MirroredPage.svelte';
  import type { Preview } from './preview.svelte';

  const { preview, isVisible }: { preview: Preview; isVisible: boolean } = $props();
  const { machine } = useServices();
  const MARGIN = 10;
  let room = $state({ width: 0, height: 0 });
  const { page, size, frame } = $derived(preview);
  const scale = $derived(
    size
      ? Math.min(
          1,
          (room.width - 2 * MARGIN) / size.width,
          (room.height - 2 * MARGIN) / size.height,
        )
      : 1,
  );
  // What another machine's desktop draws, this one does not.
  const hostedId = $derived(
    page?.state?.isHosted && !(machine && page === preview.agents) && page.state.id,
  );
  let source = $state('');
  let problem = $state('');

  $effect(() => {
    if (page) return;
    const there = preview.addressOutside(frame.url, true);
    if (!there) return void (source = '');
    forwarded(there, machine).then(
      (address) => ([source, problem] = [address, '']),
      (error: unknown) => (problem = messageOf(error)),
    );
  });
</script>

<div class="stage" bind:clientWidth={room.width} bind:clientHeight={room.height}>
  <div
    class={['screen', { device: size }]}
    style:width={size && `${Math.round(size.width * scale)}px`}
    style:height={size && `${Math.round(size.height * scale)}px`}
  >
    {#if hostedId}
      {#key hostedId}<HostedPage pageId={hostedId} {isVisible} />{/key}
    {:else if page}
      {#key page}<MirroredPage {page} {isVisible} />{/key}
    {:else if problem}
      <Placeholder kind="error" title={t.preview.failed} text={problem} />
    {:else if source}
      {#key frame.loads}
        <iframe
          title={t.preview.page}
          src={source}
          sandbox="allow-scripts allow-same-origin allow-forms allow-modals allow-popups"
          referrerpolicy="no-referrer"
          style:width={size && `${size.width}px`}
          style:height={size && `${size.height}px`}
          style:scale
          style:pointer-events={isVisible ? undefined : 'none'}
        ></iframe>
      {/key}
    {/if}
  </div>
</div>

<style>
  .stage {
    position: relative;
    flex: 1;
    min-height: 0;
    background: var(--sidebar);
  }
  .screen {
    position: absolute;
    inset: 0;
    overflow: clip;
  }
  .device {
    margin: auto;
    outline: 1px solid var(--strong-line);
  }
  iframe {
    display: block;
    width: 100%;
    height: 100%;
    border: 0;
    background: white;
    color-scheme: light;
    transform-origin: 0 0;
  }
</style>
