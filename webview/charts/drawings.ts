import type { Chart, ChartInputs } from '../../src/present/charts';
import type { Destination } from '../../src/present/document';
import { bars } from './bars';
import { beeswarm } from './beeswarm';
import { chart } from './chart';
import { heatMap } from './heat-map';
import { lanes } from './lanes';
import { lines } from './lines';
import { markedLines } from './marks';
import { proxyMap } from './proxy-map';
import { tradeOff } from './trade-off';
import { tree } from './tree';
import { waterfall } from './waterfall';

/** What a chart may do with the document around it. */
export interface Surroundings {
  go(this: void, to: Destination): void;
  /** Hears where the document's slider stands, now and at each move. */
  onSlide(this: void, listener: (stop: number) => void): void;
}

const DRAWINGS: {
  [Type in keyof ChartInputs]: (inputs: ChartInputs[Type], around: Surroundings) => HTMLElement;
} = {
  bars: (inputs) => chart(bars(...inputs)),
  lines: ([description, series, x, y, marksAt], { onSlide }) =>
    marksAt
      ? markedLines([description, series, x, y], (move) => onSlide((stop) => move(marksAt(stop))))
      : chart(lines(description, series, x, y)),
  lanes: (inputs) => chart(lanes(...inputs)),
  waterfall: (inputs) => chart(waterfall(...inputs)),
  tree: (inputs) => chart(tree(...inputs)),
  heatMap: (inputs) => chart(heatMap(...inputs)),
  beeswarm: (inputs, { go }) => chart(beeswarm(...inputs, (row) => go({ row }))),
  proxyMap: (inputs) => chart(proxyMap(...inputs)),
  tradeOff: (inputs, { go }) => chart(tradeOff(...inputs, go)),
};

export const chartElement = <Type extends keyof ChartInputs>(
  { type, inputs }: Chart<Type>,
  around: Surroundings,
): HTMLElement => DRAWINGS[type](inputs, around);
