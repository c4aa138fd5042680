import type { Plugin } from 'chart.js';
import { LEAST_GAP_SHARE, LEAST_REVEALING_AUC } from '../../src/core/proxy/thresholds';
import type { Proxy } from '../../src/core/proxy/proxies';
import { auc, percent } from '../../src/present/format';
import { proxyName } from '../../src/present/proxies';
import { shortened, valueAxis } from './axes';
import type { Drawing } from './chart';
import type { Theme } from './theme';

const MOST_NAMED = 12;
const LINE_HEIGHT = 13;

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
    const taken: { left: number; right: number; y: number }[] = [];
    ctx.save();
    Object.assign(ctx, { fillStyle: theme.text, font: `11px ${theme.font}`, textBaseline: 'middle' });
    chart.getDatasetMeta(0).data.forEach(({ x, y }, at) => {
      const name = shortened(proxyName(proxies[at]), chart.width);
      const { width } = ctx.measureText(name);
      const left = x + 9 + width > chartArea.right ? x - 9 - width : x + 9;
      const isCovered = taken.some(
        (other) => Math.abs(other.y - y) < LINE_HEIGHT && other.left < left + width && left < other.right,
      );
      if (isCovered || taken.length === MOST_NAMED) return;
      taken.push({ left, right: left + width, y });
      ctx.fillText(name, left, y);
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
          pointRadius: proxies.map(({ flagged }) => (flagged ? 7 : 5)),
          borderWidth: 0,
          clip: false,
        },
      ],
    },
    options: {
      scales: {
        x: { suggestedMin: 0.5, max: 1, ...valueAxis('Reveals the group (held-out AUC)', auc) },
        y: {
          suggestedMin: 0,
          suggestedMax: 2 * LEAST_GAP_SHARE,
          grace: '5%',
          ...valueAxis('Share of the gap', percent),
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
