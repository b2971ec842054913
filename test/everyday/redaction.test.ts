import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { describeFailure, findSecrets, redact, redactCredentials } from '../../compiler/sdk/index.ts';
import { CREDENTIAL_FORMATS } from '../../compiler/sdk/secrets.ts';

const LONG = 'a1B2'.repeat(9);

// `§` stands for the secret, with its quotes where `«»` enclose them.
test.each([
  String.raw`curl -d "{\"password\":«\"§ §\"»,\"user\":\"me\"}" localhost`,
  String.raw`curl -d '{"token": «"§\"§"»}' localhost`,
  'curl -d "{`"password`":«`"§`"»}" localhost',
  'echo § | docker login -u me --password-stdin',
  "echo «'§;§'»|sudo -S true",
  String.raw`printf «'%s\n' §» | sudo -kS true`,
  'echo § | gh secret set NAME',
  'echo «me:§» | sudo chpasswd',
  'sudo -S true <<< §',
  'gh secret set X --body §',
  'gh secret set X -R a/b -b«"§ §"»',
  'kubectl create secret generic a --from-literal=k=§ --from-literal j=§',
  'kubectl create secret generic a --from-literal="k=«§ §»" -n b',
  'redis-cli -h localhost \\\n -a § ping',
  'zip -r -P § a.zip a',
  'openssl enc -aes-256-cbc -k § -in a',
  'openssl rsa -passin «pass:§» -in a',
  `mysql -e "CREATE USER me IDENTIFIED BY «'§'»"`,
  `psql -c "ALTER ROLE me PASSWORD «'§'»"`,
  `curl https://discord.com/api/webhooks/«123456/§-${LONG}» -d a`,
  `curl https://a.webhook.office.com/«webhookb2/1@2/IncomingWebhook/§»`,
  `curl https://chat.example.invalid/hooks/«§${LONG}»`,
  'HOOKC_NOTIFY_URL=«https://example.invalid/§» claude',
  'export SLACK_WEBHOOK_URL=«"https://example.invalid/§"»',
])('hides the secret in %s', (template) => {
  const command = template.replace(/[«»]/g, '').replaceAll('§', 'hunter2');
  const hidden = template.replace(/«.*?»|§/g, '[redacted]');
  expect(redact(command)).toBe(hidden);
  // `hookc log` redacts once more as it prints.
  expect(redact(hidden)).toBe(hidden);
});

test.each([
  'unzip -p a.zip notes.txt',
  'echo hello | sudo -s tee a',
  'echo hello | sudo ls -S',
  'echo hello; sudo -S true',
  'gh pr create --body Fixes',
  'curl https://example.invalid/src/hooks/require-passing-tests/README.md',
])('leaves %s alone', (command) => expect(redact(command)).toBe(command));

test("a failure's output loses its credentials and nothing else", () => {
  const ordinary = 'token = 5\nexpected password: "x"\nGET http://localhost:3000?to=a@b.invalid\n["http://h:80","a@b"]';
  const output = `postgres://u:pass@h/db \x1b[31mghp_${LONG}\x1b[0m\n${ordinary}`;
  expect(describeFailure('suite', { code: 1, output })).toBe(
    `\`suite\` failed (exit 1):\npostgres://u:[redacted]@h/db [redacted]\n${ordinary}`,
  );
});

test('what follows a private key stays', () => {
  const key = `-----BEGIN ${'PRIVATE'} KEY-----\n${LONG}${LONG}\n`;
  expect(redactCredentials(`${key}-----END PRIVATE KEY-----\n3 tests failed`)).toMatch(
    /^\[redacted\].*\n3 tests failed$/,
  );
});

const JWT = ['eyJ', `eyJ${LONG.repeat(10)}`, `-_${LONG}`].join(`${LONG}.`);

const CREDENTIALS = [
  ...['AKIA', 'ASIA'].map((prefix) => ['AWS access key', prefix, LONG.toUpperCase().slice(0, 16)]),
  ...['ghp_', 'gho_', 'ghu_', 'ghr_', 'github_pat_'].map((prefix) => ['GitHub token', prefix, LONG.repeat(2)]),
  ...['sk-proj-', 'sk-'].map((prefix) => ['OpenAI API key', prefix, LONG.repeat(2)]),
  ...['sk_live_', 'rk_live_'].map((prefix) => ['Stripe key', prefix, LONG]),
  ...['xoxb-', 'xwfp-'].map((prefix) => ['Slack token', prefix, `1${LONG}`]),
  ['Anthropic API key', 'sk-ant-', LONG],
  ['Google API key', 'AIza', LONG.slice(0, 35)],
  ['GitLab token', 'glagent-', LONG],
  ['Slack webhook', 'hooks.slack.com/services/', `T0000001/B0000001/${LONG}`],
  ['npm token', 'npm_', LONG],
  ['Hugging Face token', 'hf_', LONG.slice(0, 34)],
  ['SendGrid key', 'SG.', `${LONG.slice(0, 22)}.${LONG.repeat(2).slice(0, 43)}`],
  ['Amazon Bedrock key', 'bedrock-api-key-', `${btoa('bedrock.amazonaws.com')}${LONG.repeat(2)}`],
  ['private key', '-----BEGIN PRIVATE ', `KEY-----\n${LONG.repeat(2)}`],
  ['GitHub token', 'ghs_', `12345_${JWT}`],
  ['GitHub token', 'ghs_', LONG],
  ['Google API key', 'AQ.', `Ab8_${LONG}-${LONG.slice(0, 9)}`],
  ['Google OAuth secret', 'GOCSPX-', LONG.slice(0, 28)],
  ['Google OAuth secret', 'ya29.', LONG.repeat(5)],
  ['GitLab token', 'glpat-', `${LONG}.01.1a2b3c4d5`],
  ['GitLab token', 'glrt-', LONG],
  ['GitLab token', 'gldt-', LONG.slice(0, 20)],
  ['Slack token', 'xapp-', `1-A012-345-${LONG}`],
  ['Slack token', 'xoxe.xoxp-', `1-${LONG.repeat(8)}`],
  ['Stripe key', 'sk_org_', LONG],
  ['PyPI token', 'pypi-', `AgEIcHlwaS5vcmc${LONG.repeat(9)}`],
  ['Amazon Bedrock key', 'ABSK', `${btoa('BedrockAPIKey-made-up')}${LONG.repeat(2)}==`],
];

const { rules } = parse(readFileSync('src/hooks/protect-secrets/hook.yaml', 'utf8'));
const beginnings = rules.find(({ id }) => id === 'write-credential').when.content.map((source) => new RegExp(source));

test('every format has a sample', () => {
  expect(new Set(CREDENTIALS.map(([name]) => name))).toEqual(new Set(Object.keys(CREDENTIAL_FORMATS)));
});

test.each(CREDENTIALS)('finds a %s that starts with %s, and hides all of it', (name, prefix, rest) => {
  // protect-secrets calls its script only for a text that has one of these.
  expect(beginnings.some((beginning) => beginning.test(`a = "${prefix}${rest}"`))).toBe(true);
  expect(findSecrets(`a = "${prefix}${rest}"`)).toEqual([name]);
  expect(redactCredentials(`a = "${prefix}${rest}"`)).toBe('a = "[redacted]"');
});

test.each([
  'ghs_settings.installation_token_lifetime_in_seconds',
  'AQ.MAXIMUM_NUMBER_OF_MESSAGES_IN_ONE_DELIVERY_BATCH',
  'class="glft-navigation-sidebar-collapsed"',
])('%s is a name, not a credential', (text) => expect(findSecrets(text)).toEqual([]));
