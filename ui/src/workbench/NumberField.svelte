<!-- A whole number, which is null while the field is empty or holds anything else. -->
<script lang="ts">
  interface Props {
    label: string;
    value: number | null;
    least?: number;
    most?: number;
    placeholder?: string;
    disabled?: boolean;
    onchange: (value: number | null) => void;
  }

  const {
    label,
    value,
    least = 0,
    most = 999_999_999,
    placeholder = '',
    disabled = false,
    onchange,
  }: Props = $props();

  /** What is being typed stays as it is. */
  function show(input: HTMLInputElement): void {
    const text = String(value ?? '');
    if (document.activeElement !== input) input.value = text;
  }
</script>

<input
  class="field number"
  type="number"
  aria-label={label}
  min={least}
  max={most}
  {placeholder}
  {disabled}
  oninput={({ currentTarget: input }) =>
    onchange(input.value !== '' && input.checkValidity() ? input.valueAsNumber : null)}
  onblur={({ currentTarget: input }) => (input.value = String(value ?? ''))}
  {@attach show}
/>

<style>
  input {
    width: 6.4em;
    padding-block: 0.1em;
  }

  :invalid {
    outline: 0.14rem solid var(--alert);
  }

  ::-webkit-inner-spin-button {
    display: none;
  }
</style>
