/** Well-known credential formats, as regular expression source by name. */
export const CREDENTIAL_FORMATS: Record<string, string> = {
  'AWS access key': String.raw`\b(?:AKIA|ASIA)[0-9A-Z]{16}\b`,
  'Amazon Bedrock key': String.raw`\b(?:ABSKQmVkcm9ja0FQSUtleS|bedrock-api-key-YmVkcm9jay5hbWF6b25hd3MuY29t)[A-Za-z0-9+/]{60,}=*`,
  // The digit tells a token from a long name in code, such as `ghs_settings.installation_token_lifetime`.
  'GitHub token': String.raw`\b(?:ghs_(?=[\w.-]{0,200}\d)[\w.-]{36,}|gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255})`,
  'GitLab token': String.raw`\bgl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|soat|ffct|wt)-(?=[a-z_-]{0,200}[A-Z\d])[\w-]{20,}(?:\.[a-z\d]{2,9}\b){0,2}`,
  'Anthropic API key': String.raw`\bsk-ant-[\w-]{32,255}`,
  'OpenAI API key': String.raw`\bsk-(?:(?:proj|svcacct|admin)-[\w-]{32,255}|[A-Za-z0-9]{40,255})`,
  'Google API key': String.raw`\b(?:AIza[\w-]{35}|AQ\.(?=[\w-]{0,200}[a-z])(?=[\w-]{0,200}[A-Z])[\w-]{40,})`,
  'Google OAuth secret': String.raw`\b(?:GOCSPX-[\w-]{28}|ya29\.(?:c\.)?[\w-]{50,})`,
  'Slack token': String.raw`\b(?:(?:xoxe\.)?xox[abceprs]|xapp|xwfp)-\d[A-Za-z0-9-]{18,}`,
  'Slack webhook': String.raw`hooks\.slack\.com/services/T\w{6,20}/B\w{6,20}/\w{20,64}`,
  'Stripe key': String.raw`\b(?:[sr]k_live|sk_org(?:_live)?)_[A-Za-z0-9]{20,255}`,
  'npm token': String.raw`\bnpm_[A-Za-z0-9]{36}\b`,
  'PyPI token': String.raw`\bpypi-AgEIcHlwaS5vcmc[\w-]{50,}`,
  'Hugging Face token': String.raw`\bhf_[A-Za-z0-9]{34}\b`,
  'SendGrid key': String.raw`\bSG\.[\w-]{22}\.[\w-]{43}`,
  'private key': String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]){1,200}(?:[\w-]{1,20}: [^\n]{1,80}\s{1,20}){0,3}[A-Za-z0-9+/]{20}(?:(?!-----END)[\w+/=:,\s\\-]){20,20000}`,
};

/** How documentation shows a credential's format. */
const PLACEHOLDER = /EXAMPLE$|x{12}|X{12}|your[_-]|YOUR[_-]/;

/** Text that is surely a credential, though too common in fixtures to block. In these lists the first group stays. */
const CREDENTIAL_POSITIONS = [
  String.raw`(://[^\s/:@"']{0,200}:)(?!\d{1,5}[?#,'])[^\s/"]{1,2000}(?=@)`,
  String.raw`()(?<![\w-])eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]*`,
  String.raw`(discord(?:app)?\.com/api/(?:v\d{1,2}/)?webhooks/|hooks\.(?:slack|zapier)\.com/|webhook\.office\.com/|api\.telegram\.org/bot)[\w/@:.%-]{16,}`,
];

/** What comes before a quote inside a quoted string, in either shell. */
const ESCAPE = String.raw`[\\\x60]`;
const VALUE = String.raw`(?:\[redacted\](?=[,}])|${ESCAPE}{1,7}(?:"[^"]*"|'[^']*')|"(?:[^"\\]|\\.){0,4000}"|"[^"]*"|\$?'[^']*'|[^\s"'&;]+)`;
/** The space after a program's name, and any arguments before the one that matters. */
const ARGUMENTS = String.raw`\s(?:(?:[^\n;|&]|(?<=\\)\n){0,200}?\s)?`;
const READS_SECRET = String.raw`(?:--(?:password-stdin|with-token|passphrase-fd)|\bsudo\s(?:-\w{1,9}\s){0,3}(?:-[a-zA-Z]{0,3}S|--stdin)|\b(?:ch|smb)?passwd\s|\bchpasswd\b|\bsecrets?\s(?:set|put|create)\b)`;

/** Text that is probably a secret from its position alone: fit to hide in a log, too vague to block. */
const SECRET_POSITIONS = [
  String.raw`((?:password|passwd|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?|webhook|notify_url)\w{0,20}(?:${ESCAPE}{0,7}["'])?\s{0,3}[=:]\s{0,3})${VALUE}`,
  `((?:_(?:key|pass|pwd|auth)|[?&](?:key|sig|signature|x-amz-signature))=)${VALUE}`,
  String.raw`(--[\w-]{0,20}(?:password|passphrase|token|secret|api-key)\s+)${VALUE}`,
  String.raw`(\bset\s+\S{0,100}(?:password|token|secret|key)\s+)(?!-)${VALUE}`,
  String.raw`(Cookie:\s{0,3})[^"'\n]+`,
  String.raw`((?:Bearer|Authorization:\s{0,3}\w{1,10})\s+)[\w.~+/=-]{6,}`,
  String.raw`(\s(?:-u|--user)[ =]["']?[^\s:]{1,200}:)[^\s"']+`,
  String.raw`(\bIDENTIFIED\s{1,9}(?:WITH\s\w{1,40}\s)?BY\s{1,9}(?:PASSWORD\s)?|\bPASSWORD(?:\s{1,9}|\()(?=\\?'))${VALUE}`,
  String.raw`(https?://[^\s"']{1,100}?/(?:web)?hooks?/)(?=[\w/-]{0,100}?[a-z0-9]{20})[^\s"']+`,
];

/** Where programs take a secret. Case counts here: `zip -P` is not `zip -p`. */
const SECRET_ARGUMENTS = [
  ...[
    String.raw`(?:mysql\w{0,5}|mariadb|7z[az]?|(?:un)?rar)${ARGUMENTS}-p`,
    String.raw`(?:sshpass|login|mongo\w{0,7})${ARGUMENTS}-p\s*`,
    String.raw`(?:(?:un)?zip|sqlcmd|mosquitto_[ps]ub)${ARGUMENTS}-P\s*`,
    String.raw`(?:redis|valkey)-cli${ARGUMENTS}(?:-a|--pass|AUTH|auth)\s+`,
    String.raw`openssl${ARGUMENTS}-[kK]\s+`,
    String.raw`ldap\w{1,10}${ARGUMENTS}-w\s*`,
    String.raw`ssh-keygen${ARGUMENTS}-N\s*`,
    String.raw`secrets?\s+set${ARGUMENTS}(?:(?:--body|--value)[\s=]+|-b\s*)`,
  ].map((before) => String.raw`(\b${before})${VALUE}`),
  String.raw`(\s-(?:\w{0,4}(?:store|key)pass|pass(?:in|out|word)?)\s+)${VALUE}`,
  String.raw`(--from-literal[\s=](["'])[\w.-]{1,253}=)(?:(?!\2).)+`,
  String.raw`(--from-literal[\s=][\w.-]{1,253}=)${VALUE}`,
  String.raw`(\b(?:echo|printf)\s)(?:"[^"]{0,500}"|'[^']{0,500}'|[^\n;|&"']){1,200}?(?=\s?\|[^\n;|&]{0,200}?${READS_SECRET})`,
  String.raw`(${READS_SECRET}[^\n;|&]{0,200}?<<<\s?)${VALUE}`,
];

const hide = (text: string, sources: string[], flags: string): string =>
  sources.reduce((rest, source) => rest.replace(new RegExp(source, flags), '$1[redacted]'), text);

/** The names of the credential formats found in `text`; never the credentials themselves. */
export function findSecrets(text: string): string[] {
  return Object.entries(CREDENTIAL_FORMATS)
    .filter(([, source]) => text.match(new RegExp(source, 'g'))?.some((found) => !PLACEHOLDER.test(found)))
    .map(([name]) => name);
}

/** Files that hold secrets by convention. Templates such as `.env.example` do not. */
export const isSecretFile = (path: string): boolean =>
  /(?:^|[\\/])(?:\.env(?!\.(?:example|sample|template)$)(?:\.[^\\/]*)?|id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:netrc|pgpass|git-credentials)|\.aws[\\/]credentials)$|\.(?:key|p12|pfx)$/i.test(
    path,
  );

/** Replaces only known credential formats and the passwords of URLs, so it suits text that the agent must work from. */
export function redactCredentials(text: string): string {
  const known = text.replace(new RegExp(Object.values(CREDENTIAL_FORMATS).join('|'), 'g'), '[redacted]');
  return hide(known, CREDENTIAL_POSITIONS, 'g');
}

/** `text` with credentials and likely passwords replaced by `[redacted]`. */
export const redact = (text: string): string =>
  hide(hide(redactCredentials(text), SECRET_ARGUMENTS, 'g'), SECRET_POSITIONS, 'gi');
