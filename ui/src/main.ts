import { mount } from 'svelte';

import App from './App.svelte';
import NotesWindow from './presenter/NotesWindow.svelte';
import './theme.css';

mount(location.hash === '#notes' ? NotesWindow : App, { target: document.body });
