import { execFileSync } from 'node:child_process';

/** Tests use the built CLI and runtime, as users do. */
export default function setup() {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build-cli.ts'], { stdio: 'inherit' });
}
