// The CLI's build replaces this module with Ajv's generated code, which saves compiling the schemas on each start.
import { Ajv, type Options, type ValidateFunction } from 'ajv';
import { hookSchema } from './hook.ts';
import { projectSchema } from './project.ts';

export const AJV_OPTIONS: Options = { allErrors: true, verbose: true, strict: false, inlineRefs: false };

export const validateHook: ValidateFunction = new Ajv(AJV_OPTIONS).compile(hookSchema);
export const validateProject: ValidateFunction = new Ajv(AJV_OPTIONS).compile(projectSchema);
