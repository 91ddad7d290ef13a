export const STARTER_RULES: Record<string, string> = {
  'Old and large': `// The lowest score goes first.
fn score(block) {
  -block.tokens * block.age
}
`,
  'Keep my prompts': `// Prompts stay, and idle blocks go.
fn score(block) {
  if block.category == "user" {
    return 1000;
  }
  -block.idle
}
`,
  'Keep busy files': `// Output that is no file goes first.
fn score(block) {
  if block.tool != "" && block.file == "" {
    return -1000;
  }
  10 * block.uses - block.idle
}
`,
};
