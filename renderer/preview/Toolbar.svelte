<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import ExternalLink from '@lucide/svelte/icons/external-link';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import MousePointerClick from '@lucide/svelte/icons/mouse-pointer-click';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import type { PageSize } from '../backend/contract';
  import { t } from '../locale';
  import { linkTo } from '../ui/forwarded';
  import Select from '../ui/Select.svelte';
  import { useServices } from '../ui/services';
  import type { Preview } from './preview.svelte';

  interface Props {
    preview: Preview;
    showsConsole: boolean;
    onconsole: () => void;
    onpoint?: () => void;
  }

  const { preview, showsConsole, onconsole, onpoint }: Props = $props();
  const { toasts, shell, machine } = useServices();
  const DEVICES = {
    phone: { width: 390, height: 844 },
    tablet: { width: 820, height: 1180 },
    laptop: { width: 1280, height: 800 },
    desktop: { width: 1920, height: 1080 },
  };
  const { page, url, size } = $derived(preview);
  const outside = $derived(preview.addressOutside(url, !shell.placePage));
  const errors = $derived(page?.state?.errors ?? 0);
  const measure = ({ width, height }: PageSize) => `${width} × ${height}`;
  const sizes = [
    { value: null, label: t.preview.fit },
    ...Object.entries(DEVICES).map(([name, value]) => ({
      value,
      label: t.preview.devices[name as keyof typeof DEVICES],
      description: measure(value),
    })),
  ];
  const device = $derived(
    size && (Object.values(DEVICES).find((each) => measure(each) === measure(size)) ?? size),
  );
  const servers = $derived(preview.site?.servers.map(({ address }) => address) ?? []);
  /** While the user types, the page's own changes of address leave the field alone. */
  let typed = $state<string>();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const address = (typed ?? url).trim();
    if (address) preview.open(address, true).then(() => (typed = undefined), toasts.report);
  }

  function giveUp(event: KeyboardEvent) {
    if (event.key !== 'Escape' || typed === undefined) return;
    event.stopPropagation();
    typed = undefined;
  }
</script>

{#snippet step(to: 'back' | 'forward', Icon: typeof ArrowLeft, isPossible = false)}
  <button
    class="icon-button"
    aria-label={t.preview[to]}
    title={t.preview[to]}
    disabled={!isPossible}
    onclick={() => page?.go(to).catch(toasts.report)}
  >
    <Icon size={14} />
  </button>
{/snippet}

<header class="pane-bar row">
  <!-- A frame's history is part of the browser's own, and goes by its buttons. -->
  {#if page}
    {@render step('back', ArrowLeft, page.state?.canGoBack)}
    {@render step('forward', ArrowRight, page.state?.canGoForward)}
  {/if}

  <button
    class="icon-button"
    aria-label={t.preview.reload}
    title={t.preview.reload}
    disabled={!url}
    onclick={() => preview.reload().catch(toasts.report)}
  >
    {#if page?.state?.isLoading}<LoaderCircle size={14} class="spin" />{:else}<RotateCw
        size={13}
      />{/if}
  </button>
  <form class="grow" onsubmit={submit}>
    <input
      class="field mono"
      aria-label={t.preview.address}
      placeholder={t.preview.address}
      title={page?.state?.title}
      spellcheck="false"
      autocomplete="off"
      bind:value={() => typed ?? url, (text) => (typed = text)}
      onkeydown={giveUp}
      onblur={() => (typed = undefined)}
    />
  </form>
  {#if servers.length > 1}
    <Select
      class="pill"
      aria-label={t.preview.servers}
      placeholder={t.preview.servers}
      choices={servers.map((value) => ({ value, label: `:${new URL(value).port}` }))}
      bind:value={
        () => servers.find((each) => new URL(each).port === URL.parse(url)?.port) ?? '',
        (address) => preview.open(address, true).catch(toasts.report)
      }
    />
  {/if}
  <Select
    class="pill"
    aria-label={t.preview.size}
    placeholder={size ? measure(size) : ''}
    choices={sizes}
    bind:value={() => device, (chosen) => preview.resize(chosen).catch(toasts.report)}
  />
  {#if onpoint}
    <button
      class="icon-button"
      aria-label={t.preview.point}
      title={t.preview.point}
      aria-pressed={!!page?.state?.isPointing}
      disabled={!url}
      onclick={onpoint}
    >
      <MousePointerClick size={15} />
    </button>
  {/if}
  <button
    class="icon-button console"
    aria-label={t.preview.console(errors)}
    title={t.preview.console(errors)}
    aria-pressed={showsConsole}
    onclick={onconsole}
  >
    <ScrollText size={14} />
    {#if errors > 0}<span class="problem">{errors}</span>{/if}
  </button>
  {#if outside}
    <a
      class="icon-button"
      aria-label={t.preview.outside}
      title={t.preview.outside}
      {...linkTo(outside, { machine, toasts })}
    >
      <ExternalLink size={14} />
    </a>
  {/if}
</header>

<style>
  header {
    gap: 2px;
    padding: 0 6px;
  }
  header > :global(.pill) {
    flex: none;
    margin-right: 2px;
  }
  form {
    margin: 0 4px;
  }
  input {
    width: 100%;
    padding-block: 2px;
    border-color: var(--line);
    font-size: 12px;
    text-overflow: ellipsis;
  }
  .console {
    display: inline-flex;
    gap: 3px;
    width: auto;
    padding: 0 6px;
    font-size: 12px;
  }
  a {
    border-radius: 6px;
  }
  a:hover,
  [aria-pressed='true'] {
    background: var(--hover);
  }
</style>
