/** A finding at a place in a file. Lines and columns count from 1. */
export interface Located {
  readonly rule: string;
  readonly level: 'error' | 'warning' | 'note';
  readonly message: string;
  /** Relative to the repository's root, with forward slashes. */
  readonly file: string;
  readonly line: number;
  readonly column?: number;
  /** The written reason, once accepted. */
  readonly accepted?: string;
}

/** SARIF reads `[text](target)` as a link and `{0}` as a placeholder, even in plain text. */
const plainText = (text: string) => text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');

/** SARIF 2.1.0, as code-scanning services take it. */
export const sarifOf = (findings: readonly Located[], version: string): object => ({
  $schema: 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json',
  version: '2.1.0',
  runs: [
    {
      tool: {
        driver: {
          name: 'Evenhand',
          version,
          rules: [...new Set(findings.map(({ rule }) => rule))].map((id) => ({ id })),
        },
      },
      columnKind: 'utf16CodeUnits',
      // GitHub ignores suppressions, and would open an alert for any accepted finding among the results.
      properties: {
        accepted: findings
          .filter(({ accepted }) => accepted !== undefined)
          .map(({ rule, message, accepted }) => ({ rule, message, reason: accepted })),
      },
      results: findings
        .filter(({ accepted }) => accepted === undefined)
        .map(({ rule, level, message, file, line, column }) => ({
          ruleId: rule,
          level,
          message: { text: plainText(message) },
          locations: [
            {
              physicalLocation: {
                artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/') },
                region: { startLine: line, startColumn: column },
              },
            },
          ],
        })),
    },
  ],
});
