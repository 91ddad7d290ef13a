<!-- Adds a block after the chosen one, and moves that one. -->
<script lang="ts">
  import type { Category } from '../backend';
  import { Picker } from '../controls';
  import { CATEGORIES } from './blocks';

  interface Props {
    chosen: number;
    count: number;
    onadd: (category: Category) => void;
    onmove: (direction: 1 | -1) => void;
  }

  const { chosen, count, onadd, onmove }: Props = $props();
</script>

<Picker
  label="Add a block"
  value={null}
  choices={[[null, 'Add a block'], ...CATEGORIES]}
  onchoose={(category: Category | null) => category && onadd(category)}
/>
<button class="button" data-test="up" disabled={chosen <= 0} onclick={() => onmove(-1)}>
  ↑ Up
</button>
<button class="button" disabled={chosen < 0 || chosen === count - 1} onclick={() => onmove(1)}>
  ↓ Down
</button>
