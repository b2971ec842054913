import { closest, distance } from 'fastest-levenshtein';

const loosely = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, '');

/** The candidate that `word` is probably a misspelling of. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const spellings = candidates.map(loosely);
  const best = closest(loosely(word), spellings);
  const tolerance = Math.max(2, Math.floor(word.length / 3));
  return distance(loosely(word), best) <= tolerance ? candidates[spellings.indexOf(best)] : undefined;
}

/** "did you mean x?", or else the list of choices. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const guess = nearest(word, candidates);
  if (guess) return `did you mean ${guess}?`;
  return candidates.length > 0 ? `use one of: ${candidates.join(', ')}` : 'remove it';
}
