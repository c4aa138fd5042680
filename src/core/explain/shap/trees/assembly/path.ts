import { Span } from '../../../../model/assembly/memory';

/** The distinct players tested between the root and the node being visited, in order of first test. */
@unmanaged
class Path {
  length: i32;
  /** No path is longer. */
  limit: i32;
  players: Span<i32>;
  /** Per position: the share of training cover that passes all of that player's tests so far. */
  covers: Span<f64>;
  /** Per player: its position plus one, or zero when it is not on the path. */
  places: Span<i32>;
  /** 0, 1, 2… up to the limit. */
  inOrder: Span<i32>;

  begin(playerCount: i32): void {
    this.length = 0;
    this.limit = playerCount;
    this.players = Span.of<i32>(playerCount);
    this.covers = Span.of<f64>(playerCount);
    this.places = Span.zeroed<i32>(playerCount);
    this.inOrder = Span.of<i32>(playerCount);
    for (let i = 0; i < playerCount; i++) this.inOrder[i] = i;
  }

  /** The player's position, after adding it if it is new. */
  @inline enter(player: i32): i32 {
    if (this.places[player] === 0) {
      this.players[this.length] = player;
      this.covers[this.length] = 1;
      this.places[player] = ++this.length;
    }
    return this.places[player] - 1;
  }

  @inline truncate(length: i32): void {
    while (this.length > length) this.places[this.players[--this.length]] = 0;
  }
}

export const path = changetype<Path>(memory.data(offsetof<Path>(), 16));
