/** Well-known credential formats, as regular expression source by name. */
const CREDENTIAL_FORMATS: Record<string, string> = {
  'AWS access key': String.raw`\b(?:AKIA|ASIA)[0-9A-Z]{16}\b`,
  'GitHub token': String.raw`\b(?:gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255})`,
  'GitLab token': String.raw`\bglpat-[\w-]{20,255}`,
  'Anthropic API key': String.raw`\bsk-ant-[\w-]{32,255}`,
  'OpenAI API key': String.raw`\bsk-(?:(?:proj|svcacct|admin)-[\w-]{32,255}|[A-Za-z0-9]{40,255})`,
  'Google API key': String.raw`\bAIza[\w-]{35}`,
  'Slack token': String.raw`\bxox[abeprs]-\d[A-Za-z0-9-]{18,255}`,
  'Slack webhook': String.raw`hooks\.slack\.com/services/T\w{6,20}/B\w{6,20}/\w{20,64}`,
  'Stripe key': String.raw`\b[sr]k_live_[A-Za-z0-9]{20,255}`,
  'npm token': String.raw`\bnpm_[A-Za-z0-9]{36}\b`,
  'PyPI token': String.raw`\bpypi-AgEIcHlwaS5vcmc[\w-]{50,255}`,
  'Hugging Face token': String.raw`\bhf_[A-Za-z]{34}\b`,
  'SendGrid key': String.raw`\bSG\.[\w-]{22}\.[\w-]{43}`,
  'private key': String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]){1,200}(?:[\w-]{1,20}: [^\n]{1,80}\s{1,20}){0,3}[A-Za-z0-9+/]{20}[\w+/=:,\s\\-]{20,20000}`,
};

/** How documentation shows a credential's format. */
const PLACEHOLDER = /EXAMPLE$|x{12}|X{12}|your[_-]|YOUR[_-]/;

const VALUE = String.raw`(?:"[^"]*"|'[^']*'|[^\s"'&;]+)`;

/** Text that is probably a secret from its position alone: fit to hide in a log, too vague to block. The first group stays. */
const SECRET_POSITIONS = [
  String.raw`((?:password|passwd|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?)\w{0,20}["']?\s{0,3}[=:]\s{0,3})${VALUE}`,
  `((?:_(?:key|pass|pwd|auth)|[?&](?:key|sig|signature|x-amz-signature))=)${VALUE}`,
  String.raw`(--[\w-]{0,20}(?:password|passphrase|token|secret|api-key)\s+)${VALUE}`,
  String.raw`(\bset\s+\S{0,100}(?:password|token|secret|key)\s+(?:(?:--body|-b)\s+)?)${VALUE}`,
  String.raw`(\b(?:mysql\w{0,5}|mariadb)\s(?:[^\n;|&]{0,200}?\s)?-p|\b(?:sshpass|login)\s(?:[^\n;|&]{0,200}?\s)?-p\s*)${VALUE}`,
  String.raw`(Cookie:\s{0,3})[^"'\n]+`,
  String.raw`((?:Bearer|Authorization:\s{0,3}\w{1,10})\s+)[\w.~+/=-]{6,}`,
  String.raw`(://[^\s/:@]{0,200}:)[^\s/]{1,200}(?=@)`,
  String.raw`(\s(?:-u|--user)[ =]["']?[^\s:]{1,200}:)[^\s"']+`,
  String.raw`()\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]*`,
];

/** The names of the credential formats found in `text`; never the credentials themselves. */
export function findSecrets(text: string): string[] {
  return Object.entries(CREDENTIAL_FORMATS)
    .filter(([, source]) => text.match(new RegExp(source, 'g'))?.some((found) => !PLACEHOLDER.test(found)))
    .map(([name]) => name);
}

/** `text` with credentials and likely passwords replaced by `[redacted]`. */
export function redact(text: string): string {
  const known = text.replace(new RegExp(Object.values(CREDENTIAL_FORMATS).join('|'), 'g'), '[redacted]');
  return SECRET_POSITIONS.reduce((rest, source) => rest.replace(new RegExp(source, 'gi'), '$1[redacted]'), known);
}
