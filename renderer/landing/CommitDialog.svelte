<script lang="ts">
  import { untrack } from 'svelte';
  import { useHistory } from '../history/history.svelte';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { Typed } from '../ui/typed.svelte';
  import { worktreesOf } from '../worktrees/worktrees.svelte';
  import { shortId } from './landings';
  import MessageDialog from './MessageDialog.svelte';

  interface Props {
    /** A session's checkout, or a worktree. */
    target: { sessionId: string } | { folder: string; name: string };
    onclose: () => void;
  }

  const { target, onclose }: Props = $props();
  const { backend, machine, toasts } = useServices();
  const { overview } = useHistory();
  const typed = new Typed(`commit:${machine?.id ?? ''}:${untrack(checkout)}`, '');

  /** The same for a session and its worktree, so that each way in finds the message. */
  function checkout(): string {
    if ('sessionId' in target) return overview.session(target.sessionId)?.cwd ?? target.sessionId;
    const { folder, name } = target;
    return (
      worktreesOf(backend, folder)?.find((it) => it.name === name)?.folder ?? `${folder} ${name}`
    );
  }

  async function submit(message: string) {
    const { commit } = await backend.call('commit/create', { target, message });
    typed.clear();
    toasts.note(t.commit.done(shortId(commit)));
  }
</script>

<MessageDialog
  title={t.commit.title}
  verb={t.commit.title}
  load={() => backend.call('commit/draft', { target })}
  {typed}
  {submit}
  {onclose}
/>
