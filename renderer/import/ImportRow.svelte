<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Minus from '@lucide/svelte/icons/minus';
  import type { CommandOutput } from '../backend/contract';
  import { t } from '../locale';
  import { revealHidden } from '../ui/format';

  interface Props {
    item: CommandOutput<'import/preview'>['items'][number];
    isChosen: boolean;
    disabled: boolean;
    onchoose: (isChosen: boolean) => void;
  }

  const { item, isChosen, disabled, onchoose }: Props = $props();
  const words = t.importing;
  const id = $props.id();
</script>

<li>
  <span class={['mark', item.state]}>
    {#if item.state === 'new'}
      <input
        {id}
        type="checkbox"
        checked={isChosen}
        {disabled}
        onchange={({ currentTarget }) => onchoose(currentTarget.checked)}
      />
    {:else if item.state === 'left_out'}
      <Minus size={14} />
    {:else}
      <Check size={14} />
    {/if}
  </span>
  <div>
    <div class="row">
      <label class="grow" for={item.state === 'new' ? id : undefined}>
        <strong>{item.name}</strong>
        <span class="dim">{item.from}{item.count ? ` · ${words.sessions(item.count)}` : ''}</span>
      </label>
      {#if item.state !== 'new'}<span class="pill">{words.states[item.state]}</span>{/if}
    </div>
    {#if item.detail}<pre>{revealHidden(item.detail)}</pre>{/if}
    {#if item.folder}<p class="dim">{item.folder}</p>{/if}
    {#if item.note}<p class="dim">{item.note}</p>{/if}
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: 16px minmax(0, 1fr);
    gap: 8px;
    padding: 7px 0;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  .mark {
    display: grid;
    height: 20px;
    place-items: center;
    color: var(--dim);
  }
  .imported {
    color: var(--accent);
  }
  input {
    margin: 0;
  }
  strong {
    margin-right: 4px;
    font-weight: 600;
  }
  .pill {
    flex: none;
  }
  pre,
  p {
    margin: 2px 0 0;
    font-size: 12px;
    white-space: pre-wrap;
  }
</style>
