import { unescape as percentDecoded } from 'node:querystring';
import type { ScriptContext } from 'hookc';

export interface Notice {
  status: 'finished' | 'paused' | 'needs-attention' | 'failed' | 'needs-user';
  host: string;
  /** The name of the main checkout's folder. */
  repo: string;
  /** The name of the linked worktree that the agent is in. */
  worktree?: string;
  message: string;
}

const WEBHOOK_TIMEOUT_MS = 5000;

/** A toast must come from a registered app, so it borrows Windows PowerShell's id. */
const POWERSHELL = [
  '$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]',
  "$xml = $toasts::GetTemplateContent('ToastText02')",
  "$lines = $xml.GetElementsByTagName('text')",
  '$lines.Item(0).InnerText = $env:HOOKC_TITLE',
  '$lines.Item(1).InnerText = $env:HOOKC_BODY',
  "$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe'",
  '$toasts::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($xml))',
].join('; ');

/** Chat services and Linux desktops read tags in a message, such as links and `<!channel>`. */
const withoutMarkup = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

const titleOf = ({ repo, worktree }: Notice): string => (worktree ? `${repo} (${worktree})` : repo);

/** The scripts are constant. The text reaches them as arguments or variables. */
export function desktopCommand(platform: string, notice: Notice): { argv: string[]; env?: Record<string, string> } {
  const [title, message] = [titleOf(notice), notice.message];
  if (platform === 'darwin') {
    const script = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];
    return { argv: ['osascript', ...script.flatMap((line) => ['-e', line]), '--', title, message] };
  }
  if (platform === 'win32') {
    const argv = ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command', POWERSHELL];
    return { argv, env: { HOOKC_TITLE: title, HOOKC_BODY: message } };
  }
  // notify-send expands backslash escapes in the body, which could spell a tag.
  return { argv: ['notify-send', '--app-name=hookc', '--', title, withoutMarkup(message).replaceAll('\\', '\\\\')] };
}

export async function showOnDesktop(notice: Notice, { run, hook }: Pick<ScriptContext, 'run' | 'hook'>): Promise<void> {
  const { argv, env } = desktopCommand(process.platform, notice);
  // Windows would look for the program in the working directory first.
  const { code, output } = await run(argv, { cwd: hook, env });
  if (code !== 0) throw new Error(`${argv[0]} failed: ${output.trim()}`);
}

/** fetch refuses a URL with `user:password@`, so that part becomes a header. */
function splitLogin(address: string): { url: URL; headers: Record<string, string> } {
  const url = new URL(address);
  if (!url.username && !url.password) return { url, headers: {} };
  const login = Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString('base64');
  url.username = '';
  url.password = '';
  return { url, headers: { authorization: `Basic ${login}` } };
}

/** Errors name the variable, and leave out the cause's own words, which may quote the URL. */
export async function callWebhook(notice: Notice, address: string, variable: string): Promise<void> {
  if (!URL.canParse(address)) throw new Error(`${variable} does not hold a URL`);
  const { url, headers } = splitLogin(address);
  const response = await fetch(url, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify({ version: 1, ...notice, text: withoutMarkup(`${titleOf(notice)}: ${notice.message}`) }),
    redirect: 'manual',
    signal: AbortSignal.timeout(WEBHOOK_TIMEOUT_MS),
  }).catch((error: Error & { cause?: { code?: string } }) => {
    throw new Error(`the webhook in ${variable} could not be called (${error.cause?.code ?? error.name})`);
  });
  if (!response.ok) throw new Error(`the webhook in ${variable} answered with status ${response.status}`);
}
