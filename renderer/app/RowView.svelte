<!-- Draws the component of a table's row. Another component takes another instance. -->
<script lang="ts" generics="Props extends object">
  import { untrack, type Component } from 'svelte';

  const { component, props }: { component: Component<Props>; props: Props } = $props();
  const Shown = untrack(() => component);
  let latest = untrack(() => props);
  // Work that ends after the row has ceased to give props still finds the last ones.
  const all = $derived((latest = props ?? latest));

  // A row makes all of its props at once. Spread as they are, a change in one would count as a
  // change in each, and an effect that reads only a session's id would start again.
  const separate = { ...latest };
  for (const name of Object.keys(separate) as (keyof Props)[]) {
    const value = $derived(all[name]);
    Object.defineProperty(separate, name, { get: () => value });
  }
</script>

<Shown {...separate} />
