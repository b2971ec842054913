// Runs before each test file. Files share their imported modules, so a hook in one of those would serve only the first.
import { afterAll } from 'vitest';
import { removeScratchFolders } from './scratch.ts';

afterAll(removeScratchFolders);
