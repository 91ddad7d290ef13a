<script lang="ts">
  import type { WrittenBlock } from '../backend';
  import Picker from '../controls/Picker.svelte';
  import { CATEGORIES, OWNERS, ROLES } from './blocks';

  type Props = { block: WrittenBlock; onchange: (some: Partial<WrittenBlock>) => void };

  const { block, onchange }: Props = $props();
</script>

<div class="form">
  <div class="fields">
    <div class="labelled">
      Role
      <Picker
        label="Role"
        value={block.role}
        choices={ROLES.map((role) => [role, `[${role}]`])}
        onchoose={(role) => onchange({ role })}
      />
    </div>
    <div class="labelled">
      Category
      <Picker
        label="Category"
        value={block.category}
        choices={CATEGORIES}
        onchoose={(category) => onchange({ category })}
      />
    </div>
    <div class="labelled">
      Owner
      <Picker
        label="Owner"
        value={block.owner}
        choices={OWNERS}
        onchoose={(owner) => onchange({ owner })}
      />
    </div>
    <label class="labelled">
      Name
      <input
        class="field"
        type="text"
        placeholder="A file or tool"
        bind:value={() => block.name, (name) => onchange({ name })}
      />
    </label>
    <label class="labelled source">
      Source
      <input
        class="field"
        type="text"
        data-test="source"
        placeholder="Where its text comes from"
        bind:value={() => block.source, (source) => onchange({ source })}
      />
    </label>
  </div>
  <textarea
    class="field"
    aria-label="The block’s text"
    placeholder="The block’s text"
    spellcheck="false"
    bind:value={() => block.text, (text) => onchange({ text })}></textarea>
</div>

<style>
  .form {
    display: flex;
    flex-direction: column;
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
    flex: 1;
    resize: none;
  }
</style>
