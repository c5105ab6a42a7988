<script lang="ts">
  import { untrack } from 'svelte';
  import { t } from '../locale';
  import { movedIndex } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import { useHistory, type SessionAction } from './history.svelte';

  const props: { sessionId: string; x: number; y: number } = $props();
  const { sessionId, x, y } = untrack(() => ({ ...props }));
  const { toasts } = useServices();
  const history = useHistory();
  const MARGIN = 8;
  const opener = document.activeElement;
  const archiving = history.overview.session(sessionId)?.archived ? 'unarchive' : 'archive';
  const actions = ['find', 'rename', archiving, 'export', 'delete'] as const;
  let menu: HTMLElement;

  $effect(() => {
    menu.style.left = `${Math.min(x, innerWidth - menu.offsetWidth - MARGIN)}px`;
    menu.style.top = `${Math.min(y, innerHeight - menu.offsetHeight - MARGIN)}px`;
    menu.querySelector('button')?.focus();
  });

  function close() {
    history.menu = undefined;
    if (opener instanceof HTMLElement) opener.focus();
  }

  function choose(action: SessionAction | 'find') {
    close();
    const done =
      action === 'find' ? history.open(sessionId, {}) : history.perform(action, sessionId);
    done.catch(toasts.report);
  }

  function onkeydown(event: KeyboardEvent) {
    const items = [...menu.querySelectorAll('button')];
    const here = items.findIndex((item) => item === document.activeElement);
    const moved = movedIndex(event, here, items.length);
    if (moved !== undefined) items[moved]?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') close();
    else return;
    event.preventDefault();
  }

  function closeIfOutside({ target }: PointerEvent) {
    if (!menu.contains(target as Node)) history.menu = undefined;
  }
</script>

<svelte:window onpointerdown={closeIfOutside} onresize={close} />

<div
  bind:this={menu}
  class="popup"
  role="menu"
  tabindex="-1"
  aria-label={t.history.menu.label}
  {onkeydown}
>
  {#each actions as action (action)}
    <button role="menuitem" class={{ problem: action === 'delete' }} onclick={() => choose(action)}>
      {t.history.menu[action]}
    </button>
  {/each}
</div>

<style>
  div {
    position: fixed;
    z-index: 30;
    top: 0;
    left: 0;
    display: grid;
  }
  button {
    padding: 4px 12px;
    white-space: nowrap;
  }
  button:hover {
    background: var(--hover);
  }
</style>
