<script lang="ts">
  import type { Role } from '../backend';
  import { nameOfRole } from './paints';

  /** A tight label is only as wide as its text. */
  const { role, isTight = false }: { role: Role | null; isTight?: boolean } = $props();
</script>

<span class={['role mono', { unknown: !role, tight: isTight }]}>
  {role ? nameOfRole(role) : '[?]'}
</span>

<style>
  .role {
    flex: none;
    width: 5.5em;
    border-radius: 0.25rem;
    background: var(--ink);
    color: var(--card);
    font-size: var(--small);
    font-weight: 600;
    line-height: 1.42;
    text-align: center;
  }

  .tight {
    width: auto;
    line-height: 1.15;
  }

  .unknown {
    background: var(--well);
    color: var(--quiet);
  }
</style>
