import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ReportData } from '../contract';

/** Near the start of every report, so that one can be told from other files. */
export const REPORT_MARK = '<meta name="generator" content="Evenhand"';

const allow = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** The build puts the report's script and style beside the entry points. */
export async function reportPage(data: ReportData): Promise<string> {
  const [script, style] = await Promise.all(
    ['report.js', 'report.css'].map((name) => readFile(join(__dirname, 'webview', name), 'utf8')),
  );
  // The empty style is the toolkit's. Users' text goes in only as JSON, with no "<" that could end its element.
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${REPORT_MARK}>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allow(script)}; style-src ${allow(style)} ${allow('')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Evenhand report</title>
<style>${style}</style>
</head>
<body>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}
