export interface Theme {
  readonly text: string;
  readonly grid: string;
  readonly font: string;
  /** Blue and vermilion from Okabe and Ito's palette, which stay apart under every common colour blindness. */
  readonly cool: string;
  readonly warm: string;
  readonly muted: string;
  /** For groups, in order. */
  readonly series: readonly string[];
}

export function currentTheme(): Theme {
  const style = getComputedStyle(document.body);
  const { classList } = document.body;
  const isDark =
    classList.contains('vscode-dark') ||
    (classList.contains('vscode-high-contrast') && !classList.contains('vscode-high-contrast-light'));
  return {
    text: style.color,
    grid: isDark ? '#ffffff26' : '#00000020',
    font: style.fontFamily,
    cool: isDark ? '#56b4e9' : '#0072b2',
    warm: isDark ? '#f08a3c' : '#d55e00',
    series: [
      isDark ? '#56b4e9' : '#0072b2',
      isDark ? '#f08a3c' : '#d55e00',
      '#009e73',
      '#cc79a7',
      isDark ? '#f0e442' : '#a68b00',
      isDark ? '#ffffff' : '#000000',
    ],
    muted: isDark ? '#9a9a9a' : '#767676',
  };
}
