// Every view, lens and panel, in the order of the pickers. Leaving one out fails the type check.
import AgentsView from '../agents/AgentsView.svelte';
import type { SessionEntry, StepView } from '../backend';
import BytesView from '../bytes/BytesView.svelte';
import CompareView from '../compare/CompareView.svelte';
import EvictionView from '../eviction/EvictionView.svelte';
import ChatLens from '../lenses/ChatLens.svelte';
import LogLens from '../lenses/LogLens.svelte';
import MessageArray from '../lenses/MessageArray.svelte';
import PlainLens from '../lenses/PlainLens.svelte';
import RolesLens from '../lenses/RolesLens.svelte';
import TemplateLens from '../lenses/TemplateLens.svelte';
import Files from '../panels/Files.svelte';
import Find from '../panels/Find.svelte';
import Growth from '../panels/Growth.svelte';
import Layers from '../panels/Layers.svelte';
import Loop from '../panels/Loop.svelte';
import Sizes from '../panels/Sizes.svelte';
import Skills from '../panels/Skills.svelte';
import Tenants from '../panels/Tenants.svelte';
import Tools from '../panels/Tools.svelte';
import Versions from '../panels/Versions.svelte';
import WindowMap from '../panels/WindowMap.svelte';
import Sequence from '../rows/Sequence.svelte';
import type { Entry, Lenses, Panels, SequenceParts } from '../sequence/entries';
import SequenceView from '../sequence/SequenceView.svelte';
import type { Needs } from '../session';

interface ViewProps extends SequenceParts, Needs<'eviction'> {
  lenses: Lenses;
  panels: Panels;
  /** The other sessions on this machine. */
  sessions: SessionEntry[];
  /** Opens a sub-agent. */
  onopen: (reference: string) => void;
}

export const VIEWS: Record<StepView, Entry<ViewProps> & { key: string }> = {
  sequence: { name: 'Sequence', key: 's', component: SequenceView },
  eviction: { name: 'Eviction', key: 'e', component: EvictionView },
  compare: { name: 'Compare', key: 'c', component: CompareView },
  agents: { name: 'Agents', key: 'g', component: AgentsView },
  bytes: { name: 'Bytes', key: 'i', component: BytesView },
};

export const LENSES: Lenses = {
  sent: { name: 'As sent', component: Sequence },
  chat: { name: 'As the chat showed it', component: ChatLens, wide: 'by default' },
  layers: {
    name: 'Layer by layer',
    component: Sequence,
    panel: { name: 'Layer by layer', component: Layers },
  },
  plain: { name: 'Without colour', component: PlainLens, wide: 'by default' },
  roles: { name: 'Role labels only', component: RolesLens },
  messages: { name: 'Message array', component: MessageArray, wide: 'by default' },
  template: { name: 'Chat template', component: TemplateLens, wide: 'by default' },
  cache: { name: 'Cached prefix', component: Sequence },
  log: { name: 'Beside the log', component: LogLens, wide: 'always' },
};

export const PANELS: Panels = {
  tenants: { name: 'Tokens by category', component: Tenants, keepsMap: true },
  map: { name: 'The window at true scale', component: WindowMap, keepsMap: true },
  loop: { name: 'The loop', component: Loop },
  growth: { name: 'New and sent again', component: Growth },
  find: { name: 'Was it in the window?', component: Find },
  files: { name: 'Instruction files', component: Files },
  versions: { name: 'Versions of a file', component: Versions },
  tools: { name: 'Tools', component: Tools },
  skills: { name: 'Skills', component: Skills },
  sizes: { name: 'In other windows', component: Sizes },
  messages: { name: 'The message array', component: MessageArray },
};
