<!-- A whole number, which is null while the field is empty or holds anything else. -->
<script lang="ts">
  import { askProgram } from '../backend';
  import { messageOf } from '../query.svelte';

  interface Props {
    label: string;
    value: number | null;
    least?: number;
    most?: number | null;
    placeholder?: string;
    disabled?: boolean;
    /** Without this, the number goes to a bound `value`. */
    onchange?: (value: number | null) => void;
  }

  let {
    label,
    value = $bindable(),
    least = 0,
    most = null,
    placeholder = '',
    disabled = false,
    onchange,
  }: Props = $props();
  const id = $props.id();
  let error = $state('');
  let isTyping = $state(false);
  /** "8," is on its way to "8,000", so a message waits for a pause. */
  let isPaused = $state(true);
  let pause: ReturnType<typeof setTimeout> | undefined;
  const PAUSE_MILLISECONDS = 900;

  async function read(input: HTMLInputElement): Promise<void> {
    const text = input.value;
    clearTimeout(pause);
    isPaused = false;
    pause = setTimeout(() => (isPaused = true), PAUSE_MILLISECONDS);
    let [number, cause]: [number | null, string] = [null, ''];
    try {
      if (text.trim() !== '') number = await askProgram('parse_number', { text, least, most });
    } catch (thrown) {
      cause = messageOf(thrown);
    }
    if (input.value !== text) return;
    error = cause;
    if (onchange) onchange(number);
    else value = number;
  }

  /** Does not overwrite text that is being typed, or that has an error. */
  function show(input: HTMLInputElement): void {
    if (!isTyping && isPaused && !error) input.value = String(value ?? '');
  }
</script>

<span class="number-field">
  <input
    class="field number"
    inputmode="numeric"
    autocomplete="off"
    aria-label={label}
    aria-invalid={error !== ''}
    aria-errormessage={id}
    {placeholder}
    {disabled}
    oninput={({ currentTarget }) => read(currentTarget)}
    onfocus={() => (isTyping = true)}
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
