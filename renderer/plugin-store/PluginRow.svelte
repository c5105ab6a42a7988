<script lang="ts">
  import type { CommandParams, ListedPlugin } from '../backend/contract';
  import { t } from '../locale';
  import SettingField from './SettingField.svelte';

  interface Props {
    plugin: ListedPlugin;
    busy: boolean;
    onenable: (enabled: boolean) => void;
    onconfigure: (key: string, value: CommandParams<'plugin/configure'>['value']) => void;
    onupdate: () => void;
    onremove: () => void;
  }

  const { plugin, busy, onenable, onconfigure, onupdate, onremove }: Props = $props();
  const specs = $derived(Object.entries(plugin.settings ?? {}));
  const description = $derived(
    plugin.origin === 'bundled' ? t.plugins.bundled[plugin.name] : plugin.description,
  );
  let showsSettings = $state(false);
</script>

<li aria-label={plugin.name}>
  <div class="row">
    <label class="row grow">
      <input type="checkbox" bind:checked={() => plugin.state !== 'disabled', onenable} />
      <span class="name">{plugin.name}</span>
      <span class="dim clip" title={plugin.path}>{plugin.version} {description}</span>
    </label>
    {#if specs.length > 0}
      <button
        class="button"
        aria-expanded={showsSettings}
        onclick={() => (showsSettings = !showsSettings)}
      >
        {t.plugins.settings}
      </button>
    {/if}
    {#if plugin.source && plugin.origin === 'user'}
      <button class="button" disabled={busy} title={plugin.source} onclick={onupdate}>
        {t.plugins.update}
      </button>
      <button class="button" disabled={busy} onclick={onremove}>{t.plugins.remove}</button>
    {/if}
  </div>
  {#if plugin.problem}<p class="problem">{plugin.problem}</p>{/if}
  {#if showsSettings}
    {#each specs as [name, spec] (name)}
      <div class="setting">
        <SettingField
          {name}
          {spec}
          value={plugin.values[name]}
          onsave={(value) => onconfigure(name, value as Parameters<Props['onconfigure']>[1])}
        />
      </div>
    {/each}
  {/if}
</li>

<style>
  li {
    padding: 3px 0;
  }
  li > .row {
    min-height: 28px;
  }
  .name {
    flex: none;
  }
  .setting,
  p {
    padding: 4px 0 4px 29px;
  }
</style>
