import { join } from 'node:path';
import { type Policy, parsePolicy } from '../model/policy.ts';
import { policyFile } from '../model/runtime.ts';
import { readIfPresent } from '../support/disk.ts';
import { attempt } from '../support/probe.ts';

/** Undefined unless `text` is a whole policy. */
export const policyIn = (text: unknown): Policy | undefined => attempt(() => parsePolicy(String(text)));

/** The policy in a generated folder, unless it is missing or broken. */
export const readPolicy = (folder: string, host: string): Policy | undefined =>
  policyIn(readIfPresent(join(folder, policyFile(host))));
