import { create, Span } from '../../../../model/assembly/memory';
import { triangle } from './model';

/**
 * Attributions to some players, a column each. With `pairs` there is a column for every two of them,
 * and the one that pairs a player with itself holds its Shapley value.
 */
@unmanaged
export class Sheet {
  cells: Span<f64>;
  stride: i32;
  pairs: bool;
  players: Span<i32>;
  playerCount: i32;

  /** All zero. */
  static of(rowCount: i32, players: Span<i32>, playerCount: i32, pairs: bool): Sheet {
    const sheet = create<Sheet>();
    sheet.stride = (rowCount + 1) & ~1;
    sheet.pairs = pairs;
    sheet.players = players;
    sheet.playerCount = playerCount;
    sheet.cells = Span.zeroed<f64>(sheet.stride * sheet.columnCount);
    return sheet;
  }

  @inline get columnCount(): i32 {
    return this.pairs ? triangle(this.playerCount) : this.playerCount;
  }

  /** By places in `players`. */
  @inline column(i: i32): Span<f64> {
    return this.cells.from((this.pairs ? triangle(i) + i : i) * this.stride);
  }

  @inline pairColumn(i: i32, j: i32): Span<f64> {
    return this.cells.from((triangle(max(i, j)) + min(i, j)) * this.stride);
  }

  /** Adds row `classes[r]` of `source` to each row `r`. */
  addFrom(source: Sheet, classes: Span<i32>, rowCount: i32): void {
    // Rows go two at a time.
    if (rowCount & 1) classes[rowCount] = 0;
    const targets = this.columnsFor(source);
    const columns = source.columnCount;
    const stride = source.stride;
    let cells = source.cells;
    for (let column = 1; column < columns; column += 2, cells = cells.from(2 * stride)) {
      Lookup.addTwo(targets[column - 1], targets[column], cells, cells.from(stride), classes, rowCount);
    }
    for (let row = 0; columns & 1 && row < rowCount; row += 2) {
      Lookup.add(targets[columns - 1], row, cells, classes[row], classes[row + 1]);
    }
  }

  /** This sheet's column for each of `source`'s. */
  @inline private columnsFor(source: Sheet): Span<Span<f64>> {
    const places = Span.of<i32>(source.playerCount);
    const columns = Span.of<Span<f64>>(source.columnCount);
    for (let i = 0, count = 0; i < source.playerCount; i++) {
      const place = (places[i] = this.placeOf(source.players[i]));
      for (let j = 0; this.pairs && j < i; j++) columns[count++] = this.pairColumn(place, places[j]);
      columns[count++] = this.column(place);
    }
    return columns;
  }

  @inline private placeOf(player: i32): i32 {
    // The caller's sheet lists every player in order, and is too long to search.
    if (player < this.playerCount && this.players[player] === player) return player;
    let place = 0;
    while (this.players[place] !== player) place++;
    return place;
  }
}

class Lookup {
  /** Adds `source[a]` and `source[b]` to `target[row]` and the next. */
  @inline static add(target: Span<f64>, row: i32, source: Span<f64>, a: i32, b: i32): void {
    const both = v128.load64_lane(source.address(b), v128.load64_zero(source.address(a)), 1);
    target.setVector(row, f64x2.add(target.vector(row), both));
  }

  /** Two columns at once share the reading of `classes`. */
  @inline static addTwo(
    first: Span<f64>,
    second: Span<f64>,
    firstSource: Span<f64>,
    secondSource: Span<f64>,
    classes: Span<i32>,
    rowCount: i32,
  ): void {
    for (let row = 0; row < rowCount; row += 2) {
      const a = classes[row];
      const b = classes[row + 1];
      Lookup.add(first, row, firstSource, a, b);
      Lookup.add(second, row, secondSource, a, b);
    }
  }
}
