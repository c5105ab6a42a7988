<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import { t } from '../locale';
  import { useHistory } from './history.svelte';

  const { sessionId }: { sessionId: string } = $props();
  const history = useHistory();
  /** The press that closes the menu must not open it again. */
  let wasOpen = false;

  function onclick({ currentTarget, detail }: MouseEvent & { currentTarget: HTMLElement }) {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    if (!wasOpen || detail === 0) history.menu = { sessionId, x: left, y: bottom + 2 };
  }
</script>

<button
  class="icon-button"
  aria-label={t.history.menu.label}
  title={t.history.menu.label}
  aria-haspopup="menu"
  onpointerdown={() => (wasOpen = history.menu?.sessionId === sessionId)}
  {onclick}
>
  <Ellipsis size={15} />
</button>
