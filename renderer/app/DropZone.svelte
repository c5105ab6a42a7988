<!-- The whole window takes drops: folders become projects, and files go to the composer. -->
<script lang="ts">
  import { t } from '../locale';
  import type { App } from './app.svelte';

  const { app, local }: { app: App; local: App } = $props();
  /** How many elements the dragging pointer has entered and not left. */
  let depth = $state(0);

  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files') ?? false;

  async function take(file: File, isFolder: boolean) {
    const path = (isFolder ? local : app).shell.pathOf?.(file);
    if (isFolder) {
      if (path) await local.navigator.addProject(path);
      else local.openDialog('folder', t.drop.noPath);
      return;
    }
    const draft = app.session && app.draftOf(app.session.id);
    if (draft && file.type.startsWith('image/')) await draft.attach(file);
    else if (draft && path) draft.text = `${draft.text.trimEnd()} @"${path}" `.trimStart();
    else throw new Error(draft ? t.drop.notAnImage(file.name) : t.welcome.text);
    app.conversation?.focus();
  }

  function ondrop(event: DragEvent) {
    depth = 0;
    if (!hasFiles(event)) return;
    event.preventDefault();
    for (const item of event.dataTransfer?.items ?? []) {
      const file = item.getAsFile();
      if (file) take(file, item.webkitGetAsEntry()?.isDirectory ?? false).catch(app.toasts.report);
    }
  }
</script>

<svelte:window
  ondragenter={(event) => hasFiles(event) && depth++}
  ondragleave={(event) => hasFiles(event) && (depth = Math.max(0, depth - 1))}
  ondragover={(event) => hasFiles(event) && event.preventDefault()}
  {ondrop}
/>

{#if depth > 0}<div>{t.drop.hint}</div>{/if}

<style>
  div {
    position: fixed;
    z-index: 40;
    inset: 8px;
    display: grid;
    place-content: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: color-mix(in srgb, var(--background) 88%, transparent);
    font-size: 15px;
    pointer-events: none;
  }
</style>
