/** `changes` rises whenever the user masks or unmasks a phrase, so that masked text is asked for again. */
export const phrases = $state({ changes: 0 });
