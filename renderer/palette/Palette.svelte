<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { t } from '../locale';
  import Chooser from './Chooser.svelte';
  import { search, type PaletteSource } from './search';

  const props: { source: PaletteSource; onclose: () => void } = $props();
  const { source, onclose } = untrack(() => ({ ...props }));
  let entries = $state.raw(untrack(() => source.entries()));
  let typed = $state('');
  const found = $derived(search(entries, typed));
  const options = $derived(
    found.map(({ label, description }, at) => ({ value: String(at), label, description })),
  );

  // Without the commands, the rest still works.
  source.commands().then(
    (commands) => (entries = [...entries, ...commands]),
    () => undefined,
  );

  async function pick(index: number) {
    const entry = found[index];
    if (!entry) return;
    // Nothing behind a modal dialog can take the focus.
    onclose();
    await tick();
    entry.run();
  }
</script>

<Chooser
  title={t.palette.title}
  placeholder={t.palette.placeholder}
  bind:typed
  {options}
  onpick={pick}
  {onclose}
/>
