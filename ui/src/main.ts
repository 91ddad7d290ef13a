import { mount } from 'svelte';

import App from './app/App.svelte';
import { blockNavigation } from './app/navigation-guard';
import NotesWindow from './app/NotesWindow.svelte';
import { isDesktop } from './backend';
import './theme.css';

// An exported page runs in its reader's own browser, whose keys and menu are theirs.
if (isDesktop) blockNavigation();

mount(isDesktop && location.hash === '#notes' ? NotesWindow : App, { target: document.body });
