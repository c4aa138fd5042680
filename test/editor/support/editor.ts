import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { Workbench } from './workbench';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Default Light Modern',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'editor.minimap.enabled': false,
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
  'editor.quickSuggestions': { other: false },
  'editor.hover.delay': 50,
  'files.autoSave': 'off',
  'window.dialogStyle': 'custom',
  'git.enabled': false,
  'extensions.ignoreRecommendations': true,
};
const FLAGS = [
  '--auth=none',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-getting-started-override',
  '--disable-proxy',
  '--ignore-last-opened',
];
const OFFLINE_BROWSER = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  server.close();
  return port;
}

async function untilUp(url: string): Promise<void> {
  for (let tries = 0; tries < 300; tries++) {
    if (
      await fetch(`${url}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      )
    )
      return;
    await setTimeout(200);
  }
  throw new Error('code-server did not start.');
}

/** Real VS Code (`code-server` and `chromium`, from PATH) with the packaged extension installed. */
export async function launchEditor({ askForTrust = false } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'evenhand-editor-'));
  const settingsFile = join(home, 'data', 'User', 'settings.json');
  mkdirSync(join(home, 'data', 'User'), { recursive: true });
  writeFileSync(settingsFile, JSON.stringify(SETTINGS));
  const folders = [
    `--config=${join(home, 'config.yaml')}`,
    `--user-data-dir=${join(home, 'data')}`,
    `--extensions-dir=${join(home, 'extensions')}`,
  ];
  const env = {
    ...process.env,
    EXTENSIONS_GALLERY: '{}',
    XDG_CACHE_HOME: join(home, 'cache'),
    XDG_DATA_HOME: join(home, 'share'),
  };
  execFileSync(
    'code-server',
    [...folders, '--install-extension', process.env.EVENHAND_VSIX ?? 'evenhand.vsix'],
    { env, stdio: 'pipe' },
  );

  const url = `http://127.0.0.1:${await freePort()}`;
  const trust = askForTrust ? [] : ['--disable-workspace-trust'];
  const server = spawn('code-server', [...folders, ...FLAGS, ...trust, `--bind-addr=${new URL(url).host}`], {
    env,
    stdio: 'ignore',
    detached: true,
  });
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const [browser] = await Promise.all([
    chromium.launch({ executablePath, args: OFFLINE_BROWSER }),
    untilUp(url),
  ]);

  return {
    home,
    browser,
    /** A scratch folder with a copy of `template` and these files. */
    project(name: string, template?: string, files: Record<string, string> = {}): string {
      const folder = join(home, 'projects', name);
      mkdirSync(folder, { recursive: true });
      if (template) cpSync(template, folder, { recursive: true });
      for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
      return folder;
    },
    /** A window on a folder or a .code-workspace file. */
    async open(path: string): Promise<Workbench> {
      const page = await browser.newPage({ viewport: { width: 1500, height: 900 } });
      page.setDefaultTimeout(60_000);
      await page.goto(`${url}/?${path.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${path}`);
      await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
      return new Workbench(page);
    },
    /** The process ids of this editor's Evenhand workers. */
    workers: (): number[] =>
      execFileSync('ps', ['-eo', 'pid,args'], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(home) && line.includes('dist/worker.js'))
        .map((line) => parseInt(line)),
    async close(): Promise<void> {
      await browser.close();
      process.kill(-server.pid!, 'SIGKILL');
      await once(server, 'exit');
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type Editor = Awaited<ReturnType<typeof launchEditor>>;
