<!-- The frame of one step: a heading, what scrolls, and buttons that stay in place. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../locale';
  import type { Wizard } from './wizard.svelte';

  interface Props {
    wizard: Wizard;
    title: string;
    text?: string;
    tone?: 'good' | 'bad';
    onback?: () => void;
    children?: Snippet;
    /** Stays in view, above the buttons. */
    note?: Snippet;
    actions: Snippet;
  }

  const { wizard, title, text, tone, onback, children, note, actions }: Props = $props();
</script>

<header aria-live="polite">
  <!-- The button that led here is gone, and with it the keyboard's place. -->
  <h3 class={tone} tabindex="-1" {@attach (heading) => heading.focus()}>{title}</h3>
  {#if text}<p class="dim">{text}</p>{/if}
</header>
<div class="content">{@render children?.()}</div>
<div class="notes">
  {@render note?.()}
  {#if wizard.problem}<p class="problem" role="alert">{wizard.problem}</p>{/if}
</div>
<footer class="row">
  {#if onback}<button class="button" onclick={onback}>{t.wizard.back}</button>{/if}
  <span class="grow"></span>
  {@render actions()}
</footer>

<style>
  h3 {
    outline: none;
    font-size: 17px;
    letter-spacing: -0.01em;
  }
  .good {
    color: var(--accent);
  }
  .bad {
    color: var(--failed);
  }
  header p {
    margin-top: 2px;
    overflow-wrap: anywhere;
  }
  .content,
  .notes {
    display: grid;
    grid-auto-rows: max-content;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  .content {
    flex: 1;
    min-height: 0;
    margin: 16px 0 12px;
    overflow-y: auto;
  }
  .notes {
    gap: 6px;
  }
  footer {
    flex-wrap: wrap;
    margin-top: 12px;
  }
  footer :global(.button) {
    padding: 6px 14px;
  }
</style>
