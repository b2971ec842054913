import { command, json } from '../install/tree.ts';

/** A guard written only for Claude Code, with a module beside it. */
export const CLAUDE_ONLY = {
  '.claude/settings.json': json({
    model: 'opus',
    hooks: {
      PreToolUse: [
        { matcher: 'Edit|Write', hooks: [command('python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/no_frozen.py')] },
      ],
    },
  }),
  '.claude/hooks/no_frozen.py': `import json, os, sys
sys.dont_write_bytecode = True
from names import FROZEN
path = json.load(sys.stdin)["tool_input"]["file_path"]
with open(os.path.join(os.environ["CLAUDE_PROJECT_DIR"], "calls"), "a") as calls:
    print(os.path.basename(path), file=calls)
if os.path.basename(path) in FROZEN:
    print("That file is frozen.", file=sys.stderr)
    sys.exit(2)
`,
  '.claude/hooks/names.py': 'FROZEN = ["frozen.txt"]\n',
  '.claude/hooks/unrelated.sh': 'true\n',
};
