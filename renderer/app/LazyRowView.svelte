<!-- Fetches the component of a table's row, and draws it for as long as the row gives it props. -->
<script lang="ts" generics="Props extends object">
  import { untrack, type Component, type Snippet } from 'svelte';
  import RowView from './RowView.svelte';

  interface OwnProps {
    load: () => Promise<{ default: Component<Props> }>;
    props: Props | undefined;
    failed: Snippet<[unknown]>;
  }

  const { load, props, failed }: OwnProps = $props();
</script>

{#await untrack(() => load()) then { default: component }}
  {#if props}<RowView {component} {props} />{/if}
{:catch error}
  {@render failed(error)}
{/await}
