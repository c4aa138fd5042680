import type { FrameLocator, Locator, Page } from 'playwright-core';

/** A VS Code window, driven as a person would. */
export class Workbench {
  readonly panel: FrameLocator;
  /** Script errors and policy violations in the panel. */
  readonly panelErrors: string[] = [];

  constructor(readonly page: Page) {
    this.panel = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    page.on('console', (message) => {
      const isOurs =
        message.location().url.includes('dist/webview') || message.text().includes('Content Security Policy');
      if (message.type() === 'error' && isOurs) this.panelErrors.push(message.text());
    });
    page.on('pageerror', ({ stack = '' }) => stack.includes('dist/webview') && this.panelErrors.push(stack));
  }

  async run(command: string): Promise<void> {
    await this.page.locator('.statusbar').click({ position: { x: 600, y: 8 } });
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(`>${command}`);
    await this.pick(command);
  }

  async pick(text: string | RegExp): Promise<void> {
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click();
  }

  /** A menu that opens before the extension is known lacks its items, so it is opened until it has this one. */
  async rightClick(target: Locator, item: string): Promise<void> {
    const entry = this.page.locator('.monaco-menu .action-label', { hasText: item });
    for (let tries = 0; tries < 20 && !(await entry.isVisible()); tries++) {
      await this.page.keyboard.press('Escape');
      await target.click({ button: 'right' });
      // A menu ignores the mouse for its first 100 ms.
      await this.page.waitForTimeout(400);
    }
    await entry.click({ timeout: 5000 });
  }

  async setTheme(name: string): Promise<void> {
    await this.run('Preferences: Color Theme');
    await this.page.locator('.quick-input-box input[placeholder*="Color Theme"]').fill(name);
    await this.pick(name);
  }

  async openFile(name: string): Promise<void> {
    await this.page
      .locator('.explorer-folders-view')
      .getByRole('treeitem', { name, exact: true })
      .first()
      .dblclick();
    await this.page.locator('.tab.active', { hasText: name }).waitFor();
  }

  async goToLine(line: number, column = 1): Promise<void> {
    await this.page.keyboard.press('Control+g');
    await this.page.locator('.quick-input-box input').fill(`:${line}:${column}`);
    await this.page.keyboard.press('Enter');
  }

  lens(text: string | RegExp): Locator {
    return this.page.locator('.codelens-decoration a:visible', { hasText: text }).first();
  }

  async lenses(): Promise<string[]> {
    return (await this.page.locator('.codelens-decoration a').allInnerTexts()).map((text) =>
      text.replace(/\s+/g, ' ').trim(),
    );
  }

  /** A piece of text in an editor. */
  code(text: string): Locator {
    return this.page.locator('.view-line span span', { hasText: text }).first();
  }

  async hoverText(target: Locator, expected: string): Promise<string> {
    await target.hover();
    const hover = this.page.locator('.monaco-hover:visible', { hasText: expected }).first();
    await hover.waitFor();
    return hover.innerText();
  }

  treeItem(text: string | RegExp): Locator {
    return this.page.locator('.sidebar .monaco-list-row', { hasText: text }).first();
  }

  /** Again if `effect` does not follow: VS Code drops a click that lands while it redraws the item. */
  async clickTreeItem(text: string | RegExp, effect: Locator): Promise<void> {
    for (let triesLeft = 3; ; triesLeft--) {
      await this.treeItem(text).click();
      try {
        return await effect.first().waitFor({ timeout: 15_000 });
      } catch (error) {
        if (triesLeft === 1) throw error;
      }
    }
  }

  async showView(tab: string, title?: string, method?: string): Promise<void> {
    await this.panel.getByRole('tab', { name: tab }).click();
    if (title)
      await this.panel.getByRole('navigation').getByRole('button', { name: title, exact: true }).click();
    if (method) await this.choose('Show', method);
  }

  async unfold(summary: string | RegExp): Promise<void> {
    await this.panel.locator('summary', { hasText: summary }).first().click();
  }

  async choose(label: string | RegExp, option: string | RegExp): Promise<void> {
    const dropdown = this.panel.getByRole('combobox', { name: label, exact: true });
    await dropdown.click();
    await dropdown.getByRole('option', { name: option, exact: true }).click();
  }

  async type(label: string, text: string): Promise<void> {
    const field = this.panel.getByRole('textbox', { name: label, exact: true });
    await field.fill(text);
    await field.press('Enter');
  }

  /** Waits until the panel has this sentence and this many drawn charts. */
  async see(sentence: RegExp, charts: number, screenshot?: string): Promise<void> {
    await this.panel.getByText(sentence).first().waitFor();
    for (let tries = 0; (await this.drawnCharts()) !== charts; tries++) {
      if (tries === 300)
        throw new Error(`Beside ${sentence} are ${await this.drawnCharts()} charts, not ${charts}.`);
      await this.page.waitForTimeout(200);
    }
    if (screenshot) await this.screenshot(screenshot);
  }

  /** How many of the panel's charts have coloured marks on them. */
  drawnCharts(): Promise<number> {
    return this.panel.locator('canvas').evaluateAll(
      (canvases) =>
        canvases.filter((element) => {
          const { width, height } = element as unknown as { width: number; height: number };
          if (width * height === 0) return false;
          const { data } = (element as unknown as Canvas).getContext('2d').getImageData(0, 0, width, height);
          return data.some(
            (red, at) => at % 4 === 0 && data[at + 3] > 128 && Math.abs(red - data[at + 2]) > 80,
          );
        }).length,
    );
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: `test/editor/screenshots/${name}.png` });
  }
}

interface Canvas {
  getContext(kind: '2d'): { getImageData(...box: number[]): { data: Uint8ClampedArray } };
}
