#!/usr/bin/env node
import { main } from './program.ts';

main();
