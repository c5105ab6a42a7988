<script lang="ts">
  import { t } from '../locale';
  import { messageOf } from '../ui/format';

  interface Props {
    text: string;
    isChanged: boolean;
    /** If it rejects, the editor stays open with what was typed. */
    onsave: (text: string) => Promise<void>;
    oncancel: () => void;
  }

  let { text = $bindable(), isChanged, onsave, oncancel }: Props = $props();
  let problem = $state('');
  let isSaving = $state(false);

  async function save(event: Event) {
    event.preventDefault();
    if (isSaving || !text.trim()) return;
    isSaving = true;
    await onsave(text).catch((error: unknown) => (problem = messageOf(error)));
    isSaving = false;
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) void save(event);
    // With something to lose, Esc closes the dialog, which opens on this text next time.
    if (event.key !== 'Escape' || isChanged) return;
    event.preventDefault();
    oncancel();
  }
</script>

<form onsubmit={save}>
  <textarea
    class="field"
    aria-label={t.memory.text}
    bind:value={text}
    {onkeydown}
    {@attach (field) => field.focus()}></textarea>
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  <div class="row">
    <button class="button primary" disabled={!text.trim()}>{t.common.save}</button>
    <button class="button" type="button" onclick={oncancel}>{t.common.cancel}</button>
  </div>
</form>

<style>
  form {
    display: grid;
    gap: 8px;
  }
  textarea {
    min-height: 64px;
    max-height: 40vh;
    resize: vertical;
    field-sizing: content;
  }
</style>
