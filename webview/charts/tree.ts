import type { Plugin } from 'chart.js';
import { heightFor, sideFor, valueAxis } from './axes';
import type { Drawing } from './chart';
import { wrapped } from './labels';
import type { Theme } from './theme';
import type { Branch, Axis } from '../../src/present/charts';

interface Line extends Branch {
  readonly depth: number;
  /** The line that it hangs from; −1 at the top. */
  readonly parent: number;
}

const INDENT = 14;
/** The share of the width that the branches take; the bars have the rest. */
const TREE_SHARE = 0.64;
const LINE_HEIGHT = 13;

function linesOf(branches: readonly Branch[], depth = 0, parent = -1, lines: Line[] = []): Line[] {
  for (const branch of branches)
    linesOf(branch.children, depth + 1, lines.push({ ...branch, depth, parent }) - 1, lines);
  return lines;
}

const branchPainter = (lines: readonly Line[], theme: Theme): Plugin<'bar'> => ({
  id: 'branches',
  afterDraw({ ctx, scales, chartArea }) {
    ctx.save();
    Object.assign(ctx, {
      font: `12px ${theme.font}`,
      textAlign: 'left',
      textBaseline: 'middle',
      fillStyle: theme.text,
    });
    const stroke = (colour: string, ...points: [number, number][]) => {
      ctx.strokeStyle = colour;
      ctx.beginPath();
      for (const point of points) ctx.lineTo(...point);
      ctx.stroke();
    };
    lines.forEach(({ label, depth, parent, leaf }, at) => {
      const [x, y] = [INDENT * depth + 4.5, scales.y.getPixelForValue(at)];
      const start = x + INDENT - 4;
      const texts = wrapped(label, chartArea.left - start - 4);
      stroke(
        theme.muted,
        [x, parent < 0 ? chartArea.top : scales.y.getPixelForValue(parent) + 8],
        [x, y],
        [start - 4, y],
      );
      texts.forEach((text, nth) =>
        ctx.fillText(text, start, y + LINE_HEIGHT * (nth - (texts.length - 1) / 2)),
      );
      const end = start + Math.max(...texts.map((text) => ctx.measureText(text).width));
      if (leaf && end + 6 < chartArea.left) stroke(theme.grid, [end + 6, y], [chartArea.left, y]);
    });
    ctx.restore();
  },
});

/** A decision tree as an outline, which stays readable in a narrow panel, with a bar beside each leaf. */
export function tree(description: string, branches: readonly Branch[], axis: Axis): Drawing<'bar'> {
  const lines = linesOf(branches);
  return {
    description,
    height: heightFor(lines.length),
    configure: (theme) => ({
      type: 'bar',
      data: {
        labels: lines.map(({ label }) => label),
        datasets: [
          {
            data: lines.map(({ leaf }) => leaf?.value ?? null),
            backgroundColor: theme.cool,
            minBarLength: 2,
          },
        ],
      },
      options: {
        indexAxis: 'y',
        scales: {
          x: {
            beginAtZero: true,
            position: sideFor(lines.length),
            ...valueAxis(axis.title, axis.format, 1 - TREE_SHARE),
          },
          y: {
            grid: { display: false },
            ticks: { display: false },
            afterFit: (scale) => (scale.width = TREE_SHARE * scale.chart.width),
          },
        },
        plugins: { tooltip: { callbacks: { label: ({ dataIndex }) => lines[dataIndex].leaf?.text } } },
      },
      plugins: [branchPainter(lines, theme)],
    }),
  };
}
