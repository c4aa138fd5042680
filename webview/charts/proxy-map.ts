import type { Plugin } from 'chart.js';
import { LEAST_GAP_SHARE, LEAST_REVEALING_AUC } from '../../src/core/proxies/thresholds';
import type { Proxy } from '../../src/core/proxies/proxies';
import { auc, percent } from '../../src/present/format';
import { proxyName } from '../../src/features/proxies/document/proxies';
import { BESIDE_FIGURES, valueAxis } from './axes';
import type { Drawing } from './chart';
import { shortened } from './labels';
import type { Theme } from './theme';
import { percentTick } from '../../src/present/charts';

const MOST_NAMED = 12;
const LINE_HEIGHT = 13;
const DOT_RADIUS = 5;

const guides = (proxies: readonly Proxy[], theme: Theme): Plugin<'scatter'> => ({
  id: 'guides',
  beforeDatasetsDraw({ ctx, chartArea, scales: { x, y } }) {
    const [left, bottom] = [x.getPixelForValue(LEAST_REVEALING_AUC), y.getPixelForValue(LEAST_GAP_SHARE)];
    ctx.save();
    ctx.fillStyle = `${theme.warm}1c`;
    ctx.fillRect(left, chartArea.top, chartArea.right - left, bottom - chartArea.top);
    ctx.restore();
  },
  afterDatasetsDraw(chart) {
    const { ctx, chartArea } = chart;
    const dots = chart.getDatasetMeta(0).data;
    const taken = dots.map(({ x, y }) => ({ left: x - DOT_RADIUS, right: x + DOT_RADIUS, y }));
    ctx.save();
    Object.assign(ctx, { fillStyle: theme.text, font: `11px ${theme.font}`, textBaseline: 'middle' });
    dots.slice(0, MOST_NAMED).forEach(({ x, y }, at) => {
      const name = shortened(proxyName(proxies[at]), 0.4 * chart.width);
      const { width } = ctx.measureText(name);
      const beside = [x + 9, x - 9 - width].map((left) => ({ left, right: left + width, y }));

      const free = beside.find(
        ({ left, right }) =>
          left > chartArea.left &&
          right < chartArea.right &&
          taken.every(
            (other) => Math.abs(other.y - y) >= LINE_HEIGHT - 2 || other.left > right || other.right < left,
          ),
      );
      if (!free) return;
      taken.push(free);
      ctx.fillText(name, free.left, free.y);
    });
    ctx.restore();
  },
});

/** Each feature by how well it reveals the group and how much of the gap it carries. Proxies do both. */
export const proxyMap = (proxies: readonly Proxy[]): Drawing<'scatter'> => ({
  description: 'Scatter plot of features: how well each reveals the group, against its share of the gap',
  height: 300,
  configure: (theme) => ({
    type: 'scatter',
    data: {
      datasets: [
        {
          data: proxies.map(({ reveals, gapShare }) => ({ x: reveals, y: gapShare ?? 0 })),
          backgroundColor: proxies.map(({ flagged, direct }) =>
            flagged || direct ? theme.warm : theme.cool,
          ),
          pointStyle: proxies.map(({ flagged, direct }) =>
            direct ? 'rect' : flagged ? 'triangle' : 'circle',
          ),
          pointRadius: proxies.map(({ flagged }) => (flagged ? DOT_RADIUS + 2 : DOT_RADIUS)),
          borderWidth: 0,
          clip: false,
        },
      ],
    },
    options: {
      scales: {
        x: {
          suggestedMin: 0.5,
          max: 1,
          ...valueAxis('Reveals the group (held-out AUC)', auc, BESIDE_FIGURES),
        },
        y: {
          suggestedMin: 0,
          suggestedMax: 2 * LEAST_GAP_SHARE,
          grace: '5%',
          ...valueAxis('Share of the gap', percentTick),
        },
      },
      plugins: {
        tooltip: {
          callbacks: {
            label: ({ dataIndex: at }) =>
              `${proxyName(proxies[at])}: AUC ${auc(proxies[at].reveals)}, ${percent(proxies[at].gapShare ?? 0)} of the gap`,
          },
        },
      },
    },
    plugins: [guides(proxies, theme)],
  }),
});
