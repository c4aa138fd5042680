export interface Theme {
  readonly text: string;
  readonly grid: string;
  readonly font: string;
  /** Blue and vermilion from Okabe and Ito's palette, which stay apart under every common colour blindness. */
  readonly cool: string;
  readonly warm: string;
  readonly muted: string;
  /** For groups, in order. Any two stay apart under deuteranopia and protanopia. */
  readonly series: readonly string[];
}

export function currentTheme(): Theme {
  const style = getComputedStyle(document.body);
  const { classList } = document.body;
  const isDark =
    classList.contains('vscode-dark') ||
    (classList.contains('vscode-high-contrast') && !classList.contains('vscode-high-contrast-light'));
  const [cool, warm] = isDark ? ['#56b4e9', '#f08a3c'] : ['#0072b2', '#d55e00'];
  return {
    text: style.color,
    grid: isDark ? '#ffffff26' : '#00000020',
    font: style.fontFamily,
    cool,
    warm,
    series: [
      cool,
      warm,
      '#009e73',
      isDark ? '#8a5cf0' : '#882255',
      isDark ? '#f0e442' : '#56b4e9',
      isDark ? '#ffffff' : '#000000',
    ],
    muted: isDark ? '#9a9a9a' : '#767676',
  };
}
