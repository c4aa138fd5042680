import { type ChartDataset, type Plugin } from 'chart.js';
import { BESIDE_FIGURES, valueAxis } from './axes';
import type { Drawing } from './chart';
import type { Theme } from './theme';
import { type TradeSeries, type TradePoint, percentTick } from '../../src/present/charts';
import type { Destination } from '../../src/present/document';

const colourOf = ({ colour }: TradeSeries, theme: Theme) =>
  colour === undefined ? theme.muted : theme.series[colour];

/** Every point's intervals, faint but for the chosen one's, and a ring around that one. */
const intervals = (series: readonly TradeSeries[], theme: Theme): Plugin<'scatter'> => ({
  id: 'intervals',
  beforeDatasetsDraw({ ctx, chartArea, scales: { x, y } }) {
    ctx.save();
    ctx.beginPath();
    ctx.rect(chartArea.left - 12, chartArea.top, chartArea.width + 12, chartArea.height);
    ctx.clip();
    for (const each of series) {
      for (const { gap, utility, gapInterval, utilityInterval, isChosen } of each.points) {
        const [across, up] = [x.getPixelForValue(gap), y.getPixelForValue(utility)];
        ctx.strokeStyle = isChosen ? theme.text : `${colourOf(each, theme)}40`;
        ctx.beginPath();
        if (isChosen) ctx.arc(across, up, 11, 0, 2 * Math.PI);
        ctx.moveTo(x.getPixelForValue(gapInterval?.low ?? gap), up);
        ctx.lineTo(x.getPixelForValue(gapInterval?.high ?? gap), up);
        ctx.moveTo(across, y.getPixelForValue(utilityInterval.low));
        ctx.lineTo(across, y.getPixelForValue(utilityInterval.high));
        ctx.stroke();
      }
    }
    ctx.restore();
  },
});

const placeOf = ({ gap, utility }: TradePoint) => ({ x: gap, y: utility });

/** Utility against gap. Points on the Pareto front are filled, and joined by a line. */
export function tradeOff(
  series: readonly TradeSeries[],
  gapTitle: string,
  utilityTitle: string,
  go: (to: Destination) => void,
): Drawing<'scatter'> {
  const all = series.flatMap(({ points }) => points);
  const front = all.filter(({ onFront }) => onFront).sort((a, b) => a.gap - b.gap);
  const pointAt = (dataset: number, index: number) => series.at(dataset)?.points[index];
  const datasets = (theme: Theme): ChartDataset<'scatter'>[] => [
    ...series.map((each) => ({
      label: each.name,
      data: each.points.map(placeOf),
      pointStyle: each.marker,
      pointRadius: 5.5,
      pointHoverRadius: 7,
      pointBorderWidth: 1.5,
      borderColor: colourOf(each, theme),
      backgroundColor: each.points.map(({ onFront }) => `${colourOf(each, theme)}${onFront ? '' : '20'}`),
      clip: false as const,
    })),
    {
      label: 'Pareto front',
      data: front.map(placeOf),
      showLine: true,
      borderColor: theme.text,
      borderWidth: 1,
      borderDash: [4, 3],
      pointStyle: 'line',
      pointRadius: 0,
      pointHitRadius: 0,
    },
  ];
  return {
    description: `Scatter plot of every option: ${utilityTitle} against the ${gapTitle}`,
    height: 380,
    configure: (theme) => ({
      type: 'scatter',
      data: { datasets: datasets(theme) },
      options: {
        scales: {
          x: {
            min: 0,
            suggestedMax: Math.max(...all.map(({ gap, gapInterval }) => gapInterval?.high ?? gap)),
            ...valueAxis(`${gapTitle}, points`, (gap) => String(Math.round(1000 * gap) / 10), BESIDE_FIGURES),
          },
          y: {
            suggestedMin: Math.min(...all.map(({ utilityInterval }) => utilityInterval.low)),
            suggestedMax: Math.max(...all.map(({ utilityInterval }) => utilityInterval.high)),
            ...valueAxis(utilityTitle, percentTick),
          },
        },
        onClick(_, hits) {
          const to = hits.map(({ datasetIndex, index }) => pointAt(datasetIndex, index)?.to).find(Boolean);
          // Choosing draws the chart afresh, which must wait until it has finished with this event.
          if (to) setTimeout(() => go(to));
        },
        plugins: {
          legend: {
            display: true,
            position: 'bottom',
            onClick: () => undefined,
            labels: { usePointStyle: true, boxHeight: 8 },
          },
          tooltip: {
            filter: ({ datasetIndex }) => datasetIndex < series.length,
            callbacks: { label: ({ datasetIndex, dataIndex }) => pointAt(datasetIndex, dataIndex)?.text },
          },
        },
      },
      plugins: [intervals(series, theme)],
    }),
  };
}
