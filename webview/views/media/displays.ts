import type { Medium } from '../../../src/core/model/model';
import type { Child } from '../../ui/dom';
import type { Task } from '../../ui/loading';
import { textDisplay } from '../text/display';
import type { ViewContext } from '../view';
import { imageDisplay } from '../images';

/** How one image or text is shown. `row` is absent where the panel's subject is the image or text itself. */
export interface Display {
  /** The whole explanation, with its own controls. */
  inspect(this: void, view: ViewContext, row?: number): Child;
  /** A small, quick picture of why the model chose its class, for a list of mistakes. */
  glance(this: void, view: ViewContext, row: number, task: Task): Promise<Child>;
}

export const DISPLAYS: Record<Medium, Display> = { image: imageDisplay, text: textDisplay };
