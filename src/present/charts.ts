import type { Point } from '../core/fairness/curves';
import type { Proxy } from '../core/proxies/proxies';
import type { Interval } from '../core/stats/interval';
import { aside, onPage, type Destination, type Document } from './document';
import { figure, signed } from './format';

export interface Bar {
  readonly name: string;
  /** Null leaves the row empty. */
  readonly value: number | null;
  readonly low?: number;
  readonly high?: number;
  readonly tone?: 'cool' | 'warm' | 'muted';
  /** The tooltip. */
  readonly text: string;
}

/** Warm for what raises, and cool for what lowers. */
export const signedBars = (effects: readonly { name: string; value: number }[]): Bar[] =>
  effects.map(({ name, value }) => ({ name, value, tone: value > 0 ? 'warm' : 'cool', text: signed(value) }));

export interface Series {
  readonly name: string;
  /** `low` and `high` draw a band around the line. */
  readonly points: readonly { x: number; y: number; low?: number; high?: number }[];
  /** `guide` (a diagonal, a baseline) and `faint` (one of many) are grey and stay out of the legend. */
  readonly style?: 'line' | 'steps' | 'dots' | 'line-and-dots' | 'guide' | 'faint';
  /** In a cloud, dots of the usual size would hide every series but the first. */
  readonly isCloud?: boolean;
}

export interface Axis {
  readonly title: string;
  format(this: void, value: number): string;
  readonly min?: number;
  readonly max?: number;
}

export interface Step {
  readonly name: string;
  readonly value: number;
  /** Half the width of its 95% interval, where it is estimated. */
  readonly margin?: number;
}

export interface Waterfall {
  readonly axis: string;
  readonly start: Step;
  readonly steps: readonly Step[];
  readonly endName: string;
}

export interface Branch {
  readonly label: string;
  /** A leaf's bar, and its tooltip. */
  readonly leaf?: { readonly value: number; readonly text: string };
  readonly children: readonly Branch[];
}

export interface HeatAxis {
  readonly title: string;
  readonly labels: readonly string[];
}

export interface TradePoint {
  readonly gap: number;
  readonly utility: number;
  readonly gapInterval?: Interval;
  readonly utilityInterval: Interval;
  readonly onFront: boolean;
  readonly isChosen: boolean;
  /** The tooltip. */
  readonly text: string;
  /** Where a click on it leads. */
  readonly to?: Destination;
}

export interface TradeSeries {
  readonly name: string;
  /** A place among the theme's series; a baseline has none. */
  readonly colour?: number;
  readonly marker: 'circle' | 'rect' | 'rectRot' | 'crossRot' | 'triangle';
  readonly points: readonly TradePoint[];
}

/** With as many decimals as it takes to tell one tick from the next. */
export const percentTick = (share: number): string => `${figure(100 * share)}%`;

type Format = (value: number) => string;

/** Rows of explained values, a column for each feature. */
export interface Swarm {
  readonly features: readonly string[];
  readonly rows: readonly number[];
  readonly values: readonly (readonly number[])[];
  readonly cells: readonly (readonly (number | string | null)[])[];
}

/** What each kind of chart is drawn from. webview/charts draws them; text leaves them out. */
export interface ChartInputs {
  bars: [title: string, rows: readonly Bar[], format: Format, range?: { min: number; max: number }];
  /** `marksAt` adds dots that follow the document's slider. */
  lines: [
    description: string,
    series: readonly Series[],
    x: Axis,
    y: Axis,
    marksAt?: (stop: number) => Point[],
  ];
  lanes: [description: string, series: readonly Series[], x: Axis, names: readonly string[]];
  waterfall: [Waterfall];
  tree: [description: string, branches: readonly Branch[], axis: Axis];
  heatMap: [
    description: string,
    axes: readonly HeatAxis[],
    values: readonly (readonly number[])[],
    centre: number,
    format: Format,
  ];
  /** `order` lists the features to draw, top first. */
  beeswarm: [sample: Swarm, order: readonly number[], axis: string];
  proxyMap: [proxies: readonly Proxy[]];
  tradeOff: [series: readonly TradeSeries[], gapTitle: string, utilityTitle: string];
}

export type Chart<Type extends keyof ChartInputs = keyof ChartInputs> = {
  [Each in Type]: { readonly kind: 'chart'; readonly type: Each; readonly inputs: ChartInputs[Each] };
}[Type];

const chartOf =
  <Type extends keyof ChartInputs>(type: Type) =>
  (...inputs: ChartInputs[Type]): Chart<Type> => ({ kind: 'chart', type, inputs });

export const barChart = chartOf('bars');
export const lineChart = chartOf('lines');
export const laneChart = chartOf('lanes');
export const waterfallChart = chartOf('waterfall');
export const treeChart = chartOf('tree');
export const heatChart = chartOf('heatMap');
export const beeswarmChart = chartOf('beeswarm');
export const proxyChart = chartOf('proxyMap');
export const tradeOffChart = chartOf('tradeOff');

/** The groups that a chart has room for: the largest, in their own order. */
export function largest<Group extends { n: number }>(groups: readonly Group[], most = 60): Group[] {
  const kept = new Set(groups.toSorted((a, b) => b.n - a.n).slice(0, most));
  return groups.filter((group) => kept.has(group));
}

export const thinnedNote = (shown: readonly unknown[], all: readonly unknown[]): Document =>
  shown.length < all.length &&
  onPage(aside(`The chart shows the ${shown.length} largest groups; the table has all ${all.length}.`));
