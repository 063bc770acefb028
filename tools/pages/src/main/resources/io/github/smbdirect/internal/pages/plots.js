// Both sides' charts of one run, and the part of the run that they show.
{
  const { element, button, number, Chart } = smbd;
  const NEARBY = 60;
  const NARROWEST = { step: 8, time: 1e-5 };

  smbd.Plots = class {
    /** `choose` hears of the row that a click points to, or that a zoom has brought into view. */
    constructor(run, choose) {
      Object.assign(this, { run, choose, charts: [] });
      this.status = element("span", { class: "muted range" });
      this.figures = element("div");
      this.node = element("div", { class: "plots" }, this.figures, this.legend());
      this.bar = element(
        "div",
        { class: "bar zoom" },
        button("Zoom in", "in", () => this.zoom(0.5)),
        button("Zoom out", "out", () => this.zoom(2)),
        button("Show all", "all", () => this.showAll()),
        run.timed &&
          element(
            "select",
            {
              name: "axis",
              "aria-label": "Axis",
              onchange: (event) => this.setAxis(event.target.value),
            },
            element("option", { value: "step" }, "by step"),
            element("option", { value: "time" }, "by time"),
          ),
        this.status,
      );
    }

    legend() {
      const { rows, origin, length } = this.run;
      const key = (shown, style, words) =>
        shown && element("span", {}, element("i", { class: style }), words);
      const marked = (grave) => rows.some((row) => row.cases.length > 0 && row.grave === grave);
      return element(
        "p",
        { class: "legend muted" },
        key(true, "starved", "out of credit"),
        key(true, "train", "sending a train"),
        key(marked(true), "fault", "breaks a rule"),
        key(marked(false), "fault usual", "breaks a rule that is usual or allowed"),
        key(
          rows.some((row) => row.ends.some((end) => end.most === null)),
          "unknown",
          "blank where the credits are not known",
        ),
        key(origin !== "CAPTURE", "posted", "receives that its peer has posted"),
        key(rows.length < length, "thinned", "least to most, where steps are left out"),
      );
    }

    position(row) {
      return this.run.position(row, this.axis);
    }

    rowAt(position) {
      return this.run.rowAt(position, this.axis);
    }

    /** People know a step by its frame or line, unless two files have each their own. */
    get byPlace() {
      return this.axis === "step" && this.run.origin !== "TWO_TRACES";
    }

    tick(value) {
      if (this.byPlace) {
        const beyond = value > this.position(this.run.rows.at(-1));
        return beyond ? "" : this.run.placeOf(this.rowAt(value));
      }
      const text = value.toLocaleString("en-US", { maximumFractionDigits: 6 });
      return this.axis === "time" ? `${text} s` : text;
    }

    /** The charts must be in the document by now, since they take its width. */
    setAxis(axis) {
      this.axis = axis;
      const last = this.position(this.run.rows.at(-1));
      // The last step needs some width, or a run that ends starved would not look it.
      const more = axis === "step" ? Math.min(4, Math.ceil(this.run.length / 100)) : last / 100;
      this.whole = [this.position(this.run.rows[0]), last + more];
      this.range = this.whole;
      this.removeCharts();
      this.charts = [0, 1].map((side) => new Chart(this, side));
      this.update();
    }

    removeCharts() {
      for (const chart of this.charts) chart.plot.destroy();
      this.figures.replaceChildren();
    }

    shows(row) {
      const [from, to] = this.range;
      return this.position(row) >= from && this.position(row) <= to;
    }

    setRange(from, to) {
      const [start, end] = this.whole;
      const width = Math.min(Math.max(to - from, NARROWEST[this.axis]), end - start);
      const left = Math.min(Math.max((from + to - width) / 2, start), end - width);
      this.range = [left, left + width];
    }

    /** Shows what the reader asks for. The chosen step comes along, so that all parts agree. */
    show(from, to) {
      this.setRange(from, to);
      if (this.shows(this.run.selected)) return this.update();
      const middle = this.rowAt((this.range[0] + this.range[1]) / 2);
      const next = this.run.rows[middle.at + 1];
      this.choose(!this.shows(middle) && next && this.shows(next) ? next : middle);
    }

    showAll() {
      this.show(...this.whole);
    }

    zoom(factor, about = this.position(this.run.selected)) {
      const [from, to] = this.range;
      this.show(about - (about - from) * factor, about + (to - about) * factor);
    }

    pan(widths) {
      const [from, to] = this.range;
      this.show(from + (to - from) * widths, to + (to - from) * widths);
    }

    /** Moves to a row if it is out of view, or with `close` zooms to its neighbourhood. */
    bringIn(row, close) {
      const near = (by) => this.run.rowAt(this.run.position(row, "step") + by, "step");
      const half = (this.range[1] - this.range[0]) / 2;
      if (close) {
        const end = near(NEARBY);
        const to = end === this.run.rows.at(-1) ? this.whole[1] : this.position(end);
        this.setRange(this.position(near(-2 * NEARBY)), to);
      } else if (!this.shows(row)) {
        this.setRange(this.position(row) - half, this.position(row) + half);
      }
    }

    update() {
      for (const chart of this.charts) chart.update();
      const last = this.position(this.run.rows.at(-1));
      const [from, to] = this.range.map((value) => Math.min(value, last));
      if (this.byPlace) {
        const [first, final] = [Math.ceil(from), to].map((value) => this.rowAt(value));
        this.status.textContent = `Showing ${this.run.unit}s ${first.place} to ${final.lastPlace ?? final.place}`;
      } else if (this.axis === "time") {
        this.status.textContent = `Showing ${this.tick(from)} to ${this.tick(to)}`;
      } else {
        this.status.textContent = `Showing steps ${number(Math.ceil(from))} to ${number(Math.floor(to))}`;
      }
    }
  };
}
