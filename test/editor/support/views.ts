import type { Frame } from 'playwright-core';
import type { Workbench } from './workbench';

/** Runs in the panel, so that the driver's own delays are not counted. Ends on the frame after the last answer is drawn. */
const clickUntilFinished = (selector: string, title: string) => `new Promise((done) => {
  const start = performance.now();
  [...document.querySelectorAll('${selector}')].find((each) => each.textContent === '${title}').click();
  const check = () => document.querySelector('.working') ? requestAnimationFrame(check) : setTimeout(() => done(performance.now() - start));
  requestAnimationFrame(check);
})`;

const METHODS = 'vscode-dropdown[aria-label="Show"] vscode-option';

export const panelFrame = async ({ panel }: Workbench): Promise<Frame> =>
  (await (await panel.locator('body').elementHandle()).ownerFrame())!;

/** Opens every view in turn, and yields once each has finished, with the time since the click. */
export async function* everyView(window: Workbench): AsyncIterable<{ name: string; ms: number }> {
  const frame = await panelFrame(window);
  const open = (selector: string, title: string) =>
    frame.evaluate<number>(clickUntilFinished(selector, title));
  for (const tab of await frame.getByRole('tab').allTextContents()) {
    const ms = await open('vscode-panel-tab', tab);
    const [first, ...rest] = await frame
      .getByRole('navigation', { name: tab })
      .getByRole('button')
      .allTextContents();
    for (const title of [first, ...rest]) {
      const name = title ? `${tab} › ${title}` : tab;
      const took = title === first ? ms : await open('nav button', title);
      const [leading, ...others] = await frame.locator(METHODS).allTextContents();
      yield { name: leading ? `${name} › ${leading}` : name, ms: took };
      for (const method of others) {
        await frame.getByRole('combobox', { name: 'Show', exact: true }).click();
        yield { name: `${name} › ${method}`, ms: await open(METHODS, method) };
      }
    }
  }
}
