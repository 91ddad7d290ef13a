// Sends the provider of pi's present model through ctxview's proxy. PLACES is put before this text.
import { writeFileSync } from 'node:fs';

/** These sign their requests for one host, or take their address from the login. */
const FIXED_PROVIDERS = ['amazon-bedrock', 'google-vertex', 'github-copilot'];

// pi loads its extensions again for each session, and may keep their providers.
const state = (globalThis[Symbol.for(PLACES.file)] ??= { originals: new Map(), upstreams: [] });

function keyOf(model) {
  return `${model.provider}/${model.id}`;
}

/** The proxy takes an upstream only from a file that other users cannot write. */
function addressFor(upstream) {
  if (!state.upstreams.includes(upstream)) {
    writeFileSync(PLACES.file + state.upstreams.length, upstream);
    state.upstreams.push(upstream);
  }
  return PLACES.address + state.upstreams.indexOf(upstream);
}

export default function (pi) {
  function redirect(model, registry) {
    if (!model || FIXED_PROVIDERS.includes(model.provider)) return;
    // pi knows a ChatGPT sign-in only at the official address.
    if (model.provider === 'openai' && registry?.isUsingOAuth?.(model)) return;
    // A provider's models may have different addresses, and registering replaces them all.
    for (const each of [model, ...(registry?.getAll?.() ?? [])]) {
      if (each.baseUrl && !each.baseUrl.startsWith(PLACES.address))
        state.originals.set(keyOf(each), each.baseUrl);
    }
    const upstream = state.originals.get(keyOf(model));
    if (upstream) pi.registerProvider(model.provider, { baseUrl: addressFor(upstream) });
  }

  pi.on('session_start', (_, context) => redirect(context.model, context.modelRegistry));
  pi.on('model_select', (event, context) => redirect(event.model, context.modelRegistry));
}
