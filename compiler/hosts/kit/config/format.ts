import type { JsonPath } from '../../../support/parse-json.ts';

/** A mistake in a host's hook config. */
export interface ConfigFinding {
  /** A warning is something newer than our tables or merely odd; it passes through. */
  severity: 'error' | 'warning';
  /** Stable and kebab-case. */
  code: string;
  path: JsonPath;
  message: string;
  fix: string;
  /** What the host does about it, without a word. */
  loses: 'file' | 'entry' | 'nothing';
}

/** All that is known about the format of one host's hook config. */
export interface ConfigFormat {
  /** JSON Schema, written to `schemas/<host>-hooks.schema.json`. */
  schema: object;
  /** Every mistake in a parsed config, including those that the host accepts and then never runs. */
  check(config: unknown): ConfigFinding[];
}
