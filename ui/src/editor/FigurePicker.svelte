<!-- The computed figures of a step, each with its value. -->
<script lang="ts">
  import type { FigureChoice } from '../backend';
  import { Picker } from '../controls';

  type Props = { label: string; figures: FigureChoice[]; onchoose: (placeholder: string) => void };

  const { label, figures, onchoose }: Props = $props();
</script>

<Picker
  {label}
  value=""
  choices={[
    ['', label],
    ...figures.map(({ placeholder, name, value }) => [placeholder, `${name}: ${value}`] as const),
  ]}
  onchoose={(placeholder: string) => placeholder && onchoose(placeholder)}
/>
