/** The app's style sheet with its fonts inside, which vite.config.ts writes. */
declare module 'virtual:slide-style' {
  const style: string;
  export default style;
}
