import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Filler,
  Legend,
  LinearScale,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
  type ChartConfiguration,
  type ChartType,
} from 'chart.js';
import { BarWithErrorBar, BarWithErrorBarsController } from 'chartjs-chart-error-bars';
import { h } from '../ui/dom';
import { currentTheme, type Theme } from './theme';

Chart.register(
  BarController,
  BarElement,
  BarWithErrorBar,
  BarWithErrorBarsController,
  CategoryScale,
  Filler,
  Legend,
  LinearScale,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
);
Chart.defaults.animation = false;
Chart.defaults.plugins.legend.display = false;
Chart.defaults.maintainAspectRatio = false;

/** A chart as a pure function of the theme. */
export interface Drawing<Type extends ChartType = ChartType> {
  /** What it shows, for those who cannot see it. */
  readonly description: string;
  readonly height: number;
  configure(theme: Theme): ChartConfiguration<Type>;
}

/** Owns one chart, from when it joins the page until it leaves. */
class ChartElement extends HTMLElement {
  drawing?: Drawing;
  private chart?: Chart;

  connectedCallback(): void {
    if (!this.drawing) return;
    const theme = currentTheme();
    Chart.defaults.color = theme.text;
    Chart.defaults.borderColor = theme.grid;
    Chart.defaults.font.family = theme.font;
    const canvas = h('canvas', { role: 'img', 'aria-label': this.drawing.description }) as HTMLCanvasElement;
    this.style.height = `${this.drawing.height}px`;
    this.chart?.destroy();
    this.replaceChildren(canvas);
    this.chart = new Chart(canvas, this.drawing.configure(theme));
  }

  disconnectedCallback(): void {
    this.chart?.destroy();
    this.chart = undefined;
  }
}
customElements.define('evenhand-chart', ChartElement);

// A canvas does not follow theme variables, so it is drawn again when VS Code marks a new theme.
new MutationObserver(() =>
  document.querySelectorAll<ChartElement>('evenhand-chart').forEach((element) => element.connectedCallback()),
).observe(document.body, {
  attributeFilter: ['class', 'data-vscode-theme-id'],
});

/** Paper has finer dots than most screens. */
export function drawFinely(): void {
  Chart.defaults.devicePixelRatio = Math.max(2, devicePixelRatio);
}

export const chart = <Type extends ChartType>(drawing: Drawing<Type>): HTMLElement =>
  Object.assign(h('evenhand-chart'), { drawing });
