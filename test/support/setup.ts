// Runs before each test file. Files share their imported modules, so a hook in one of those would serve only the first.
import { afterAll, inject } from 'vitest';
import { leaveMachine } from './machine.ts';
import { removeScratchFolders } from './scratch.ts';

if (!inject('needsMachine')) leaveMachine(inject('runFolder'));
afterAll(removeScratchFolders);
