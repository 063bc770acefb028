// The play of one round. It walks the graph that TLC made: which moves there are, which are
// forbidden and how far the goal is are all looked up in the page's data (see PageData).
globalThis.PlaygroundRound = class {
  static NO_WAY = -1;

  /** The moves made. The first `made` stand; the others were undone, and can be redone. */
  path = [];
  made = 0;
  /** The moves with which it was last won. */
  win = null;

  constructor(challenge, { about, game, distances }) {
    Object.assign(this, about, { challenge, graph: smbd.data.games[game], distances });
    this.#restore();
  }

  #place(moves) {
    return moves === 0 ? 0 : this.path[moves - 1].to;
  }

  distance(moves = this.made) {
    return this.distances[this.#place(moves)];
  }

  scenes(moves = this.made) {
    return this.graph.positions[this.#place(moves)].scenes.map((scene) => smbd.data.scenes[scene]);
  }

  /** Returns what can be pressed. A move that can be made has `to`, the position after it. */
  offers() {
    const { moves, next, refused, tried } = this.graph.positions[this.#place(this.made)];
    return [...moves, ...refused, ...tried]
      .map((number, index) => {
        const move = smbd.data.moves[number];
        return { ...move, key: `${move.side} ${move.row} ${move.label}`, to: next[index] ?? null };
      })
      .sort((a, b) => a.key.localeCompare(b.key));
  }

  play(offer) {
    this.path.splice(this.made++, Infinity, offer);
    if (this.distance() === 0) {
      this.win = [...this.path];
    }
  }

  /** Keeps the play for as long as the tab is open, if the browser allows that. */
  save() {
    const keys = (moves) => moves.map((move) => move.key);
    const kept = { win: keys(this.win ?? []), path: keys(this.path), made: this.made };
    try {
      sessionStorage.setItem(`playground ${this.id}`, JSON.stringify(kept));
    } catch {
      // The game goes on, and a reload starts it again.
    }
  }

  /** Makes the kept moves again, so that those of an older page cannot lead outside this graph. */
  #restore() {
    try {
      const { win, path, made } = JSON.parse(sessionStorage.getItem(`playground ${this.id}`));
      this.#follow(win);
      this.#follow(path);
      this.made = Math.min(made, this.made);
    } catch {
      this.#follow([]);
    }
  }

  #follow(keys) {
    this.path = [];
    this.made = 0;
    for (const key of keys) {
      const offer = this.offers().find((it) => it.key === key && it.to !== null);
      if (!offer) {
        return;
      }
      this.play(offer);
    }
  }
};
