<!-- A button that opens a panel beside itself. -->
<script lang="ts">
  import { Popover } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import { closingOnEscape, layerOf, PLACEMENT } from './floating';

  interface Props extends Pick<Popover.ContentProps, 'side' | 'align'> {
    label: string;
    open?: boolean;
    /** In pixels. */
    width: number;
    /** False for a panel that opens by itself, while the user may be typing elsewhere. */
    takesFocus?: boolean;
    /** Spreads its argument onto the button. */
    button: Snippet<[Record<string, unknown>]>;
    children: Snippet;
  }

  let {
    label,
    open = $bindable(false),
    width,
    takesFocus = true,
    button,
    children,
    ...place
  }: Props = $props();
  let trigger = $state<HTMLElement | null>(null);
  const keepFocus = (event: Event) => takesFocus || event.preventDefault();
  const close = closingOnEscape(() => (open = false));
</script>

<Popover.Root bind:open>
  <Popover.Trigger bind:ref={trigger} onkeydown={(event) => open && close(event)}>
    {#snippet child({ props })}{@render button(props)}{/snippet}
  </Popover.Trigger>
  <Popover.Portal to={layerOf(trigger)}>
    <Popover.Content
      {...PLACEMENT}
      {...place}
      class="floating"
      style="width: {width}px"
      role="dialog"
      aria-label={label}
      trapFocus={false}
      onOpenAutoFocus={keepFocus}
      onCloseAutoFocus={keepFocus}
      onkeydown={close}
    >
      {@render children()}
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>
