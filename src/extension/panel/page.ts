import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** The hash of the one empty style element that the toolkit injects. */
const EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='";

export function pageHtml(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src ${webview.cspSource} ${EMPTY_STYLE}; script-src 'nonce-${nonce}'" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <link rel="stylesheet" href="${asset('main.css')}" />
    <title>Evenhand</title>
  </head>
  <body>
    <script nonce="${nonce}" src="${asset('main.js')}"></script>
  </body>
</html>`;
}
