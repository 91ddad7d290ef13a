<!-- A number, which is null while the field is empty or holds anything else. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';

  import { askProgram } from '../backend';
  import { messageOf } from '../query.svelte';

  interface Props extends Omit<HTMLInputAttributes, 'value' | 'onchange'> {
    label: string;
    value: number | null;
    least?: number;
    most?: number | null;
    /** Points may have decimals, and are typed over. */
    isPoints?: boolean;
    /** Without this, the number goes to a bound `value`. */
    onchange?: (value: number | null) => void;
  }

  let {
    label,
    value = $bindable(),
    least = 0,
    most = null,
    isPoints = false,
    onchange,
    ...rest
  }: Props = $props();
  const id = $props.id();
  let error = $state('');
  let isTyping = $state(false);
  /** Until the typed text is read, `value` is the earlier one and must not replace it. */
  let isReading = $state(false);
  /** "8," is on its way to "8,000", so a message waits for a pause. */
  let isPaused = $state(true);
  let pause: ReturnType<typeof setTimeout> | undefined;
  const PAUSE_MILLISECONDS = 900;

  async function parse(text: string): Promise<number> {
    if (!isPoints) return askProgram('parse_number', { text, least, most });
    const points = await askProgram('parse_amount', { text }).catch(() => NaN);
    if (points >= least && points <= (most ?? Infinity)) return points;
    throw new Error(`Give ${least} to ${most}.`);
  }

  async function read(input: HTMLInputElement): Promise<void> {
    // The user may have gone on to something else by the time that the text is read.
    const [text, report] = [input.value, onchange];
    isReading = true;
    clearTimeout(pause);
    isPaused = false;
    pause = setTimeout(() => (isPaused = true), PAUSE_MILLISECONDS);
    let [number, cause]: [number | null, string] = [null, ''];
    try {
      if (text.trim() !== '') number = await parse(text);
    } catch (thrown) {
      cause = messageOf(thrown);
    }
    if (input.value !== text) return;
    error = cause;
    if (report) report(number);
    else value = number;
    isReading = false;
  }

  /** Does not overwrite text that is being typed, or that has an error. */
  function show(input: HTMLInputElement): void {
    if (!isTyping && !isReading && !error) input.value = String(value ?? '');
  }
</script>

<span class={['number-field', { points: isPoints }]}>
  <input
    class="field number"
    inputmode={isPoints ? 'decimal' : 'numeric'}
    autocomplete="off"
    aria-label={label}
    aria-invalid={error !== ''}
    aria-errormessage={id}
    {...rest}
    oninput={({ currentTarget }) => read(currentTarget)}
    onfocus={({ currentTarget }) => {
      isTyping = true;
      if (isPoints) currentTarget.select();
    }}
    onblur={() => (isTyping = false)}
    {@attach show}
  />
  {#if error && (isPaused || !isTyping)}<span class="alert wraps small" role="alert" {id}>
      {error}
    </span>{/if}
</span>

<style>
  .number-field {
    display: inline-grid;
    justify-items: inherit;
    vertical-align: baseline;
  }

  :global(td) > .number-field {
    justify-items: end;
  }

  input {
    width: 6.4em;
    padding-block: 0.1em;
  }

  .points {
    width: 4.2em;
  }

  .points input {
    width: 100%;
  }

  [aria-invalid='true'] {
    outline: 0.14rem solid var(--alert);
  }

  .alert {
    max-width: 16rem;
    margin-top: 0.2rem;
    text-align: left;
    white-space: normal;
  }
</style>
