/** Entries under keys that each list several names. Nothing is indexed ahead, since a call looks up only a few. */
export class Table<Entry> {
  private readonly entries: Record<string, Entry>;
  private readonly keys: string[];
  private readonly allNames: string;
  private readonly found = new Map<string, Entry | undefined>();

  constructor(...parts: Record<string, Entry>[]) {
    this.entries = Object.assign({}, ...parts);
    this.keys = Object.keys(this.entries);
    this.allNames = ` ${this.keys.join(' ')} `;
  }

  get(name: string): Entry | undefined {
    if (!this.found.has(name)) {
      const spaced = ` ${name} `;
      const isListed = !name.includes(' ') && this.allNames.includes(spaced);
      const key = isListed ? this.keys.find((names) => ` ${names} `.includes(spaced)) : undefined;
      this.found.set(name, key === undefined ? undefined : this.entries[key]);
    }
    return this.found.get(name);
  }

  names(): string[] {
    return this.allNames.trim().split(' ');
  }
}
