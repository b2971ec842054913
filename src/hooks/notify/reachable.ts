import { defineScript, tellOnce } from 'hookc';
import { hasDesktop, type Options, webhookUrl } from './reach.ts';

export default defineScript<'session-start', Options>('session-start', (_, context) => {
  const { channels, urlVariable } = context.options;
  if (channels.length === 0 || webhookUrl(context.options) || (channels.includes('desktop') && hasDesktop())) return;
  const causes = channels.map((channel) =>
    channel === 'desktop' ? 'there is no desktop with notify-send' : `${urlVariable} holds no webhook URL`,
  );
  return tellOnce(context, 'unreachable', `Notifications cannot reach you: ${causes.join(', and ')}.`);
});
