<script lang="ts">
  import type { BlockContent } from '../backend';
  import { Picker, TextField } from '../controls';
  import { CATEGORIES, OWNERS, ROLES } from './blocks';

  type Props = { block: BlockContent; onchange: (some: Partial<BlockContent>) => void };

  const { block, onchange }: Props = $props();
</script>

{#snippet choice<Field extends 'role' | 'category' | 'owner'>(
  label: string,
  field: Field,
  choices: [BlockContent[Field], string][],
)}
  <div class="labelled">
    {label}
    <Picker
      {label}
      value={block[field]}
      {choices}
      onchoose={(value) => onchange({ [field]: value })}
    />
  </div>
{/snippet}

<div class="form column">
  <div class="fields">
    {@render choice(
      'Role',
      'role',
      ROLES.map((role) => [role, `[${role}]`]),
    )}
    {@render choice('Category', 'category', CATEGORIES)}
    {@render choice('Owner', 'owner', OWNERS)}
    <TextField
      label="Name"
      placeholder="A file or tool"
      bind:value={() => block.name, (name) => onchange({ name })}
    />
    <label class="labelled source">
      Source
      <input
        class="field"
        data-test="source"
        placeholder="Where its text comes from"
        bind:value={() => block.source, (source) => onchange({ source })}
      />
    </label>
  </div>
  <textarea
    class="field grows"
    aria-label="The block’s text"
    placeholder="The block’s text"
    spellcheck="false"
    bind:value={() => block.text, (text) => onchange({ text })}></textarea>
</div>

<style>
  .form {
    gap: 0.5rem;
  }

  .fields {
    display: grid;
    grid-template-columns: minmax(0, 0.9fr) minmax(0, 1.2fr) minmax(0, 1fr);
    gap: 0.4rem 0.5rem;
  }

  .source {
    grid-column: span 2;
  }

  textarea {
    min-height: 6rem;
    resize: none;
  }
</style>
