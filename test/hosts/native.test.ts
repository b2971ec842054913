import { describe, expect, test } from 'vitest';
import { heardAfter } from '../../compiler/commands/verify/host-program.ts';
import { driver as claude } from '../../compiler/hosts/claude/driver.ts';
import { driver as codex } from '../../compiler/hosts/codex/driver.ts';
import { driver as copilot } from '../../compiler/hosts/copilot/driver.ts';
import { Repo } from '../support/repo.ts';
import { git, hostTrusting } from './support/sandbox.ts';

/** A repo whose one hook has these files, built and copied in. */
function repoWith({ host }, spec, files) {
  const source = {
    'hook.yaml': JSON.stringify({ name: 'own', description: 'A test.', hosts: [host], ...spec }),
    ...files,
  };
  const inHook = Object.entries(source).map(([path, text]) => [`src/hooks/own/${path}`, text]);
  return new Repo(Object.fromEntries(inHook)).buildAndCopy();
}

/** A repo with one script for each event, given as the source of what it returns. */
function replying(driver, replies) {
  const events = Object.keys(replies);
  const rules = events.map((event) => ({
    id: event.toLowerCase(),
    event: `${driver.host}:${event}`,
    script: `${event}.ts`,
  }));
  const scripts = events.map((event) => [`${event}.ts`, `export default ({ raw }) => (${replies[event]});`]);
  return repoWith(driver, { rules }, Object.fromEntries(scripts));
}

const play = (driver, { root }, steps) => hostTrusting(driver, root).play({ cwd: root, steps });

describe('claude', () => {
  test('shows the model a replaced output, and context after a batch', async () => {
    const repo = replying(claude, {
      PostToolUse: "{ hookSpecificOutput: { updatedToolOutput: { ...raw.tool_response, stdout: 'REPLACED' } } }",
      PostToolBatch: "{ hookSpecificOutput: { additionalContext: 'BATCH OF ' + raw.tool_calls.length } }",
    });
    const step = { shell: 'echo original$((1+1))' };
    const heard = heardAfter(await play(claude, repo, [step]), step);
    expect(heard).toContain('REPLACED');
    expect(heard).toContain('BATCH OF 1');
    expect(heard).not.toContain('original2');
  });

  test('ends the turn on continue: false', async () => {
    const repo = replying(claude, { PostToolUse: "{ continue: false, stopReason: 'enough' }" });
    await play(claude, repo, [{ shell: 'touch first' }, { shell: 'touch second' }]);
    expect(['first', 'second'].map((name) => repo.has(name))).toEqual([true, false]);
  });

  test('works in the folder that a WorktreeCreate script names', async () => {
    const tree = new Repo({}, 'café tree');
    const repo = replying(claude, {
      WorktreeCreate: JSON.stringify({ hookSpecificOutput: { worktreePath: tree.root } }),
    });
    git(repo, 'add', '.');
    git(repo, 'commit', '-m', 'Start');
    const launch = (options) => {
      const { args, env } = claude.launch(options);
      return { args: ['--worktree=tree', ...args], env };
    };
    const { output } = await play({ ...claude, launch }, repo, [{ shell: 'touch marker' }]);
    expect(tree.has('marker'), output).toBe(true);
  });

  test("starts a hook's own handler only for the calls that its `if` names", async () => {
    const handler = { type: 'command', if: 'Bash(touch guarded*)', command: 'echo NOT THAT ONE >&2; exit 2' };
    const config = JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [handler] }] } });
    const repo = repoWith(claude, {}, { 'claude/hooks.json': config });
    await play(claude, repo, [{ shell: 'touch guarded' }, { shell: 'touch free' }]);
    expect(['guarded', 'free'].map((name) => repo.has(name))).toEqual([false, true]);
  });
});

describe('codex', () => {
  test('runs a rewritten command, and passes context on', async () => {
    const repo = replying(codex, {
      PreToolUse:
        "{ hookSpecificOutput: { permissionDecision: 'allow', updatedInput: { command: 'touch new' }, additionalContext: 'WAS ' + raw.tool_input.command } }",
    });
    const step = { shell: 'touch old' };
    expect(heardAfter(await play(codex, repo, [step]), step)).toContain('WAS touch old');
    expect(['old', 'new'].map((name) => repo.has(name))).toEqual([false, true]);
  });

  test('never asks the model after continue: false at the start', async () => {
    const repo = replying(codex, { SessionStart: "{ continue: false, stopReason: 'closed' }" });
    const { heard, output } = await play(codex, repo, [{ shell: 'touch marker' }]);
    expect(output).toContain('SessionStart Stopped');
    expect(heard).toEqual([]);
  });
});

describe('copilot', () => {
  test("takes a changed prompt, and a changed subagent's answer", async () => {
    const repo = replying(copilot, {
      userPromptTransformed: "{ modifiedTransformedPrompt: raw.transformedPrompt + ' APPENDED' }",
      subagentStop: "{ modifiedResponse: 'EDITED ANSWER' }",
    });
    const step = { subagent: [{ say: 'first answer' }] };
    const played = await play(copilot, repo, [step]);
    expect(heardAfter(played, undefined)).toContain('APPENDED');
    expect(heardAfter(played, step)).toContain('EDITED ANSWER');
  });

  test('answers a handled prompt without the model', async () => {
    const repo = replying(copilot, { userPromptSubmitted: "{ handled: true, responseContent: 'FROM THE HOOK' }" });
    const played = await play(copilot, repo, [{ shell: 'touch marker' }]);
    expect(played.output).toContain('FROM THE HOOK');
    expect(repo.has('marker')).toBe(false);
  });
});
