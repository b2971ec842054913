import { defineScript, deny, findSecrets } from 'hookc';

export default defineScript(['before-tool', 'prompt'], (event, { subjects }) => {
  const texts = event.name === 'prompt' ? [event.prompt] : subjects.map(({ file }) => file?.content ?? '');
  const found = [...new Set(texts.flatMap(findSecrets))].join(', ');
  if (!found) return;
  return deny(
    event.name === 'prompt'
      ? `The prompt holds a credential (${found}). Put it in an environment variable and send the variable's name instead.`
      : `The text being written holds a credential (${found}). Read it from an environment variable, or write a placeholder.`,
  );
});
