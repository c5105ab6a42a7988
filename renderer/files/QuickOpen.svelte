<script lang="ts">
  import { tick } from 'svelte';
  import { t } from '../locale';
  import Chooser from '../palette/Chooser.svelte';
  import type { Place } from '../ui/file-links';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import type { Files } from './files.svelte';
  import { folderOf, nameOf, pathIn } from './tabs.svelte';

  interface Props {
    files: Files;
    onopen: (place: Place) => void;
    onclose: () => void;
  }

  const { files, onopen, onclose }: Props = $props();
  const { backend } = useServices();
  let typed = $state('');
  let paths = $state.raw<string[]>([]);
  let note = $state(t.common.loading);
  let asking: Promise<void> | undefined;
  const [, name = '', line, column] = $derived(
    /^(.*?)(?::(\d*)(?::(\d*))?)?$/s.exec(typed.trim()) ?? [],
  );
  const options = $derived(
    paths.map((path) => ({ value: path, label: nameOf(path), description: folderOf(path) })),
  );

  async function find(given: string): Promise<string[]> {
    const { site, tabs } = files;
    const open = [...new Set([tabs.current ?? [], tabs.paths].flat())];
    if (!given && open.length > 0) return open;
    const [sessionId, words] = [site.id, given && pathIn(site.cwd, given).slice(-200)];
    // A whole path opens a file that git ignores too.
    const lists = await Promise.all([
      words ? backend.call('files/existing', { sessionId, paths: [words] }) : [],
      backend.call('files/find', { sessionId, words }),
    ]);
    return [...new Set(lists.flat())];
  }

  /** One question at a time, and then one for what has been typed meanwhile. */
  async function ask() {
    for (let asked: string | undefined; asked !== name;) {
      [paths, note] = await find((asked = name)).then(
        (found) => [found, t.common.noMatch] as const,
        (error: unknown) => [[] as string[], messageOf(error)] as const,
      );
    }
    asking = undefined;
  }

  /** Enter may come before the answer to the last letters. */
  async function pick(index: number) {
    await asking;
    const [path, place] = [
      paths[index],
      { line: Number(line) || undefined, column: Number(column) || undefined },
    ];
    if (path === undefined) return;
    const open = onopen;
    onclose();
    await tick();
    open({ path, ...place });
  }

  $effect(() => {
    void name;
    asking ??= ask();
  });
</script>

<Chooser
  title={t.files.find.title}
  placeholder={t.files.find.placeholder}
  bind:typed
  {options}
  {note}
  onpick={pick}
  {onclose}
/>
