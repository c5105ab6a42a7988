<!-- Output with its first error marked, and scrolled to in the positioned box around it. -->
<script lang="ts">
  const ABOVE_ERROR_PIXELS = 80;
  const { parts }: { parts: [before: string, error: string, after: string] } = $props();

  /** In a dialog that is just opening, nothing has a place before the next frame. */
  function reveal(mark: HTMLElement) {
    const frame = requestAnimationFrame(() =>
      mark.offsetParent?.scrollTo({ top: mark.offsetTop - ABOVE_ERROR_PIXELS }),
    );
    return () => cancelAnimationFrame(frame);
  }
</script>

{parts[0]}<mark {@attach reveal}>{parts[1]}</mark>{parts[2]}

<style>
  mark {
    display: block;
    margin: 0 -10px;
    padding: 0 10px;
    background: var(--removed);
    box-shadow: inset 2px 0 var(--failed);
    color: inherit;
  }
</style>
