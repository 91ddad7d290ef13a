<script lang="ts">
  import { Action } from '../query.svelte';

  interface Props {
    /** What is copied, such as "the table". */
    what: string;
    type?: 'text/plain' | 'image/png';
    content: () => string | Promise<string | Blob>;
    class?: string;
  }

  const SHOWN_MILLISECONDS = 2000;

  const { what, type = 'text/plain', content, class: look = 'link small' }: Props = $props();
  const copying = new Action();
  let isCopied = $state(false);

  /** WebKit allows a write only during the click, so the clipboard is handed a promise. */
  async function copy(): Promise<void> {
    const blob = Promise.resolve(content()).then((made) => new Blob([made], { type }));
    await navigator.clipboard.write([new ClipboardItem({ [type]: blob })]);
    isCopied = true;
    setTimeout(() => (isCopied = false), SHOWN_MILLISECONDS);
  }
</script>

<button
  class={[look, 'rigid']}
  type="button"
  aria-label="Copy {what}"
  title={copying.error || `Copy ${what}`}
  onclick={() => copying.run(copy)}
>
  <span class={{ alert: copying.error }} role="status">
    {copying.error ? 'Not copied' : isCopied ? 'Copied' : 'Copy'}
  </span>
</button>
