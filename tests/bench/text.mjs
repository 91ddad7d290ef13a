// Seeded text. Its words follow Zipf's law over a large stock, so that no cache of words holds them all.
const COMMON =
  `the of and to in is that for it with as on be this not are or by from at an if return
  self value name list file line test error count index result path type data read write open close
  true false none import class while else string number state first last next call check`.split(
    /\s+/,
  );
const SYLLABLES = 'ba con de el for gen hi in ka lo mer no or pre qua re sta ti un ver'.split(' ');
const RARE_WORDS = 20_000;
const FOREIGN = ['größe', 'naïve', 'значение', '数据', '→', '✓', '🦀'];

export class Writer {
  #state;
  #words;

  constructor(seed) {
    this.#state = seed;
    const rare = () => this.repeat(this.between(2, 4), () => this.pick(SYLLABLES), '');
    this.#words = [...COMMON, ...Array.from({ length: RARE_WORDS }, rare)];
  }

  /** From 0 up to 1, by a linear congruential generator. */
  random() {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return this.#state / 2 ** 32;
  }

  between(least, most) {
    return least + Math.floor(this.random() * (most - least + 1));
  }

  pick(choices) {
    return choices[this.between(0, choices.length - 1)];
  }

  repeat(times, make, separator) {
    return Array.from({ length: times }, (_, index) => make(index)).join(separator);
  }

  hex(digits) {
    return this.repeat(digits, () => this.between(0, 15).toString(16), '');
  }

  word() {
    if (this.random() < 0.003) return this.pick(FOREIGN);
    return this.#words[Math.floor(this.#words.length ** this.random()) - 1];
  }

  name() {
    return this.repeat(this.between(1, 3), () => this.word(), '_');
  }

  path() {
    return `src/${this.word()}/${this.name()}.py`;
  }

  prose(sentences) {
    const sentence = () => `${this.repeat(this.between(5, 16), () => this.word(), ' ')}.`;
    return this.repeat(sentences, sentence, ' ');
  }

  code(lines) {
    const shapes = [
      () => `def ${this.name()}(self, ${this.name()}):`,
      () => `    ${this.name()} = self.${this.name()}[${this.between(0, 9999)}]`,
      () => `    if ${this.name()} != "${this.word()}":`,
      () => `        return ${this.name()}(${this.name()})`,
      () => `    # ${this.prose(1)}`,
      () => '',
    ];
    return this.repeat(lines, () => this.pick(shapes)(), '\n');
  }

  commits(lines) {
    return this.repeat(lines, () => `${this.hex(7)} ${this.prose(1)}`, '\n');
  }
}
