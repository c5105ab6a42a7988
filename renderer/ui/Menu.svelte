<script lang="ts" module>
  export interface MenuItem {
    label: string;
    run: () => unknown;
    disabled?: boolean;
    isDanger?: boolean;
  }
</script>

<!-- A button that opens a list of further actions. -->
<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import { DropdownMenu } from 'bits-ui';
  import { closingOnEscape, layerOf, PLACEMENT } from './floating';
  import { useServices } from './services';

  interface Props {
    label: string;
    items: MenuItem[];
    open?: boolean;
    icon?: typeof Ellipsis;
    disabled?: boolean;
  }

  let { label, items, open = $bindable(false), icon: Icon = Ellipsis, disabled }: Props = $props();
  const { toasts } = useServices();
  let trigger = $state<HTMLElement | null>(null);

  /** The focus goes back first, so that a dialog which the item opens returns it there too. */
  async function choose({ run }: MenuItem) {
    open = false;
    trigger?.focus();
    await run();
  }
</script>

<DropdownMenu.Root bind:open>
  <DropdownMenu.Trigger
    bind:ref={trigger}
    class="icon-button"
    aria-label={label}
    title={label}
    {disabled}
  >
    <Icon size={15} />
  </DropdownMenu.Trigger>
  <DropdownMenu.Portal to={layerOf(trigger)}>
    <DropdownMenu.Content
      {...PLACEMENT}
      class="floating"
      align="end"
      aria-label={label}
      preventScroll={false}
      onCloseAutoFocus={(event) => event.preventDefault()}
      onkeydown={closingOnEscape(() => ((open = false), trigger?.focus()))}
    >
      {#each items as item, index (index)}
        <DropdownMenu.Item
          class={['item', { problem: item.isDanger }]}
          disabled={item.disabled}
          onSelect={() => choose(item).catch(toasts.report)}
        >
          {item.label}
        </DropdownMenu.Item>
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>
