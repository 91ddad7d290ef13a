<!-- A choice among a few, drawn as a heading. -->
<script lang="ts" generics="Value">
  interface Props {
    label: string;
    value: Value;
    choices: readonly (readonly [Value, string])[];
    onchoose: (value: Value) => unknown;
  }

  const { label, value, choices, onchoose }: Props = $props();
  const chosen = $derived(choices.findIndex(([each]) => each === value));
  let isByMouse = false;

  function choose({ currentTarget: select }: { currentTarget: HTMLSelectElement }): void {
    const choice = choices[select.selectedIndex];
    // The owner may refuse, and then the old choice stands.
    select.selectedIndex = chosen;
    if (choice) onchoose(choice[0]);
    if (isByMouse) select.blur();
  }
</script>

<span class="picker">
  <span class="clipped" aria-hidden="true">{choices[chosen]?.[1]}</span>
  <select
    aria-label={label}
    value={chosen}
    onchange={choose}
    onpointerdown={() => (isByMouse = true)}
    onblur={() => (isByMouse = false)}
  >
    {#each choices as [, name], index (index)}<option value={index}>{name}</option>{/each}
  </select>
</span>

<style>
  .picker {
    position: relative;
    display: inline-flex;
    align-items: center;
    justify-content: space-between;
    gap: 0.4rem;
    min-width: 0;
    padding: 0 0.45rem;
    border: 1px solid var(--line);
    border-radius: 0.3rem;
    background: var(--card);
    font-size: var(--modest);
    font-weight: 650;
  }

  .picker::after {
    content: '';
    flex: none;
    width: 0.55rem;
    height: 0.35rem;
    background: currentColor;
    clip-path: polygon(0 0, 100% 0, 50% 100%);
  }

  .picker:has(:focus-visible) {
    outline: 0.14rem solid var(--accent);
  }

  select {
    position: absolute;
    inset: 0;
    width: 100%;
    opacity: 0;
    cursor: pointer;
  }
</style>
