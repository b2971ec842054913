const compiled = new Map<string, RegExp>();

export function regexFor(source: string, flags: string): RegExp {
  const key = `${flags}/${source}`;
  const regex = compiled.get(key) ?? new RegExp(source, flags);
  compiled.set(key, regex);
  return regex;
}
