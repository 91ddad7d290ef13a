import { mount, type Component } from 'svelte';

import App from './app/App.svelte';
import { blockNavigation } from './app/navigation-guard';
import NotesWindow from './app/NotesWindow.svelte';
import StagePage from './app/StagePage.svelte';
import { isDesktop } from './backend';
import { STAGE_ADDRESS } from './slides';
import './theme.css';

// A browser's keys and menu are its user's.
if (isDesktop) blockNavigation();

function page(): Component {
  if (import.meta.env.MODE === 'page') return App;
  if (import.meta.env.MODE !== 'web' && frameElement && location.search === STAGE_ADDRESS)
    return StagePage;
  return location.hash === '#notes' ? NotesWindow : App;
}

document.getElementById('loading')?.remove();
mount(page(), { target: document.body });
