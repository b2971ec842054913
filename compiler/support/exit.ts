import { setMaxListeners } from 'node:events';

const exiting = new AbortController();
setMaxListeners(0, exiting.signal);
process.once('exit', () => exiting.abort());

/** Fires when this process exits. Children in groups of their own would otherwise outlive it. */
export const exitSignal: AbortSignal = exiting.signal;
