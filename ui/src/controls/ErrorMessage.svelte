<script lang="ts">
  const { message }: { message: string } = $props();
</script>

{#if message}<p class="alert wraps" role="alert">{message}</p>{/if}
