<script lang="ts">
  import type { Variant } from '../../backend';
  import { colourOf } from '../../draw';
  import { estimate } from '../../format';

  const { variant, onreply }: { variant: Variant; onreply: (reply: string) => void } = $props();
  let prompt = $state<HTMLTextAreaElement>();
  let reply = $state('');
  let isCopied = $state(false);

  /** Also selects the prompt, so that it can be copied by hand if the clipboard is refused. */
  async function copy(): Promise<void> {
    prompt?.select();
    await navigator.clipboard.writeText(variant.text);
    isCopied = true;
  }

  function record(): void {
    onreply(reply);
    [reply, isCopied] = ['', false];
  }
</script>

<div class="variant stack modest" data-place={variant.place}>
  <h3>Rule at the {variant.place}</h3>
  <div class="strip">
    <span
      style:left="{(96 * variant.tokens_before_rule) / variant.tokens}%"
      style:background={colourOf('instructions')}
    ></span>
  </div>
  <p class="quiet">At token {estimate(variant.tokens_before_rule)} of {estimate(variant.tokens)}</p>
  <textarea
    class="field"
    rows="3"
    readonly
    aria-label="The prompt with the rule at the {variant.place}"
    value={variant.text}
    bind:this={prompt}></textarea>
  <button class="button" onclick={copy} onblur={() => (isCopied = false)}>
    {isCopied ? 'Copied' : 'Copy the prompt'}
  </button>
  <textarea
    class="field reply"
    rows="2"
    aria-label="The reply, with the rule at the {variant.place}"
    placeholder="Paste the reply"
    bind:value={reply}></textarea>
  <button class="button record" disabled={reply.trim() === ''} onclick={record}>Record it</button>
</div>

<style>
  .variant {
    gap: 0.35rem;
  }

  .strip {
    position: relative;
    height: 1.1rem;
    background: var(--well);
  }

  .strip span {
    position: absolute;
    width: 4%;
    height: 100%;
  }

  [readonly] {
    background: var(--page);
    font: var(--tiny) var(--mono);
  }
</style>
