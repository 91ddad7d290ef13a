<!-- A number that may have decimals, which is null while the field is empty or holds anything else. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';

  import { askProgram } from '../backend';

  type Props = Omit<HTMLInputAttributes, 'value' | 'onchange'> & {
    label: string;
    value: number | null;
    most: number;
    onchange: (value: number | null) => void;
  };

  const { label, value, most, onchange, ...rest }: Props = $props();
  let error = $state('');
  let isTyping = $state(false);
  /** Until the typed text is read, `value` is the earlier one and must not replace it. */
  let isReading = $state(false);

  async function read(input: HTMLInputElement): Promise<void> {
    // The user may have gone on to something else by the time that the text is read.
    const [text, report] = [input.value, onchange];
    isReading = true;
    const isEmpty = text.trim() === '';
    const number = isEmpty ? null : await askProgram('parse_amount', { text }).catch(() => null);
    if (input.value !== text) return;
    error = isEmpty || (number !== null && number <= most) ? '' : `Give 0 to ${most}.`;
    report(error ? null : number);
    isReading = false;
  }

  function show(input: HTMLInputElement): void {
    if (!isTyping && !isReading && !error) input.value = String(value ?? '');
  }
</script>

<span class="amount">
  <input
    class="field number"
    inputmode="decimal"
    autocomplete="off"
    aria-label={label}
    aria-invalid={error !== ''}
    {...rest}
    oninput={({ currentTarget }) => read(currentTarget)}
    onfocus={({ currentTarget }) => ((isTyping = true), currentTarget.select())}
    onblur={() => (isTyping = false)}
    {@attach show}
  />
  {#if error}<span class="alert wraps small" role="alert">{error}</span>{/if}
</span>

<style>
  .amount {
    display: inline-grid;
    width: 4.2em;
  }

  input {
    width: 100%;
  }

  [aria-invalid='true'] {
    outline: 0.14rem solid var(--alert);
  }
</style>
