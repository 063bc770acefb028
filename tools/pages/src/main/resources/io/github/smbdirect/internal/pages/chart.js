// One side's credits along an axis, with its starvation, trains and broken rules.
{
  const { SIDES, element, number, search } = smbd;
  const HEIGHT = 92;
  const AXIS_HEIGHT = 26;
  const GUTTER = 52;
  const LEAST_DRAG = 6;
  const WHOLE = [1, 2, 5].flatMap((n) => Array.from({ length: 10 }, (_, i) => n * 10 ** i));
  WHOLE.sort((a, b) => a - b);

  const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

  function hatch(context) {
    const size = Math.round(8 * devicePixelRatio);
    const tile = element("canvas", { width: size, height: size });
    const pen = tile.getContext("2d");
    pen.fillStyle = colour("bad-tint");
    pen.fillRect(0, 0, size, size);
    pen.strokeStyle = colour("bad");
    pen.globalAlpha = 0.55;
    pen.moveTo(0, size);
    pen.lineTo(size, 0);
    pen.stroke();
    return context.createPattern(tile, "repeat");
  }

  smbd.Chart = class {
    /** `view` gives the run, the axis and the range, and hears of clicks and zooms. */
    constructor(view, side) {
      const { run } = view;
      const withAxis = side === 1;
      Object.assign(this, { view, run, side });
      this.height = HEIGHT + (withAxis ? AXIS_HEIGHT : 0);
      this.readout = element("span", { class: "muted" });
      this.tip = element("span", { class: "tip", hidden: "" });
      const name = `The ${SIDES[side]}'s credits`;
      this.node = element(
        "figure",
        { class: "chart" },
        element("figcaption", {}, element("b", { class: SIDES[side] }, name), " ", this.readout),
      );
      view.figures.append(this.node);
      this.xs = run.rows.map((row) => view.position(row));
      this.xs.push(view.whole[1]);
      const column = (value) => [...run.rows, run.rows.at(-1)].map(value);
      const data = [
        this.xs,
        column((row) => row.ends[side].most),
        column((row) => row.ends[side].least),
        column((row) => row.ends[1 - side].posted),
      ];
      this.plot = new uPlot(this.options(withAxis), data, this.node);
      this.plot.over.setAttribute("role", "img");
      this.plot.over.setAttribute("aria-label", `${name}. The list of steps has the same values.`);
      this.plot.over.append(this.tip);
      this.listen();
    }

    options(withAxis) {
      const stroke = () => colour(SIDES[this.side]);
      const line = { paths: uPlot.paths.stepped({ align: 1 }), points: { show: false } };
      const axis = {
        stroke: () => colour("muted"),
        grid: { stroke: () => colour("panel"), width: 1 },
        ticks: { show: false },
        gap: 4,
      };
      const along = {
        ...axis,
        size: withAxis ? AXIS_HEIGHT : 0,
        space: 110,
        values: (_, ticks) =>
          ticks
            .map((tick) => (withAxis ? this.view.tick(tick) : ""))
            .map((label, i, all) => (label === all[i - 1] ? "" : label)),
      };
      if (this.view.axis === "step") along.incrs = WHOLE;
      const posted = this.run.rows.reduce(
        (most, row) => Math.max(most, row.ends[1 - this.side].posted),
        0,
      );
      // The space above the line holds the marks. A far larger pool of receives would flatten it.
      const range = (_, least, most) => {
        const top = Math.max(most, 1, posted <= 2 * most + 4 ? posted : 0);
        return [Math.min(least ?? 0, 0) - top * 0.06, top * 1.34];
      };
      return {
        width: this.node.clientWidth,
        height: this.height,
        padding: [7, 14, withAxis ? 0 : 4, 0],
        legend: { show: false },
        cursor: { show: false },
        scales: { x: { time: false, range: () => this.view.range }, y: { range } },
        axes: [along, { ...axis, size: GUTTER, space: 22, incrs: WHOLE }],
        series: [
          {},
          { ...line, stroke, width: 1.5 },
          { ...line, stroke, width: 1 },
          { ...line, stroke: () => colour("muted"), width: 1, dash: [2, 3], auto: false },
        ],
        bands: [{ series: [1, 2], fill: () => `${stroke()}55` }],
        hooks: {
          drawAxes: [() => this.drawStarvation()],
          draw: [() => this.drawMarks()],
        },
      };
    }

    /** Pointer events serve a finger as they do a mouse, which uPlot's own dragging does not. */
    listen() {
      const { over } = this.plot;
      const x = ({ clientX }) => {
        const { left, width } = over.getBoundingClientRect();
        return Math.min(Math.max(clientX - left, 0), width);
      };
      const value = (left) => this.plot.posToVal(left, "x");
      const under = (event) => value(x(event));
      const mark = (left, width) =>
        this.plot.setSelect({ left, width, top: 0, height: over.clientHeight }, false);
      let start = null;
      const finish = () => {
        start = null;
        mark(0, 0);
        this.tip.hidden = true;
      };
      over.addEventListener("pointerdown", (event) => {
        if (event.button !== 0) return;
        start = x(event);
        over.setPointerCapture(event.pointerId);
        // Or the mouse would move the focus, and select text.
        event.preventDefault();
      });
      over.addEventListener("pointermove", (event) => {
        if (start !== null) mark(Math.min(start, x(event)), Math.abs(x(event) - start));
        this.tip.textContent = this.balance(this.view.rowAt(under(event)));
        this.tip.style.left = `${Math.max(0, Math.min(x(event) + 12, over.clientWidth - 170))}px`;
        this.tip.hidden = false;
      });
      over.addEventListener("pointerup", (event) => {
        if (start === null) return;
        const [from, to] = [start, x(event)].sort((a, b) => a - b);
        finish();
        if (to - from < LEAST_DRAG) this.view.choose(this.view.rowAt(value(to)));
        else this.view.show(value(from), value(to));
      });
      over.addEventListener("pointercancel", finish);
      over.addEventListener("pointerleave", finish);
      over.addEventListener("dblclick", () => this.view.showAll());
      over.addEventListener(
        "wheel",
        (event) => {
          if (!event.ctrlKey) return;
          event.preventDefault();
          this.view.zoom(event.deltaY < 0 ? 0.8 : 1.25, under(event));
        },
        { passive: false },
      );
    }

    balance(row) {
      const { least, most } = row.ends[this.side];
      const value = least === most ? number(most) : `${number(least)} to ${number(most)}`;
      return `${value} after ${this.run.placeOf(row)}`;
    }

    pixel(position) {
      const { left, width } = this.plot.bbox;
      return Math.min(Math.max(this.plot.valToPos(position, "x", true), left), left + width);
    }

    /** Returns the pixel intervals of the visible rows that pass a test, joined where they touch. */
    intervals(test) {
      const [from, to] = this.view.range;
      const found = [];
      const { rows } = this.run;
      let at = Math.max(0, search(this.xs, (x) => x >= from) - 1);
      for (; at < rows.length && this.xs[at] <= to; at++) {
        if (this.xs[at + 1] < from || !test(rows[at])) continue;
        const start = this.pixel(this.xs[at]);
        const end = Math.max(this.pixel(this.xs[at + 1]), start + 1);
        if (found.length > 0 && found.at(-1)[1] >= start) found.at(-1)[1] = end;
        else found.push([start, end]);
      }
      return found;
    }

    drawStarvation() {
      const { ctx, bbox } = this.plot;
      ctx.save();
      ctx.fillStyle = hatch(ctx);
      for (const [start, end] of this.intervals((row) => row.ends[this.side].starved)) {
        ctx.fillRect(start, bbox.top, end - start, bbox.height);
      }
      ctx.restore();
    }

    drawMarks() {
      const { ctx, bbox } = this.plot;
      const unit = devicePixelRatio;
      const [from, to] = this.view.range;
      const visible = (position) => position >= from && position <= to;
      ctx.save();
      ctx.fillStyle = colour("muted");
      for (const [start, end] of this.intervals((row) => row.ends[this.side].inTrain)) {
        ctx.fillRect(start, bbox.top + 12 * unit, end - start, 4 * unit);
      }
      const pens = [colour("muted"), colour("bad")];
      const drawn = [-Infinity, -Infinity];
      for (const row of this.run.rows) {
        if (!row.brokenBy[this.side] || !visible(this.xs[row.at])) continue;
        const x = this.pixel(this.xs[row.at]);
        if (x - drawn[Number(row.grave)] < 2 * unit) continue;
        drawn[Number(row.grave)] = x;
        ctx.fillStyle = pens[Number(row.grave)];
        ctx.fill(
          new Path2D(`M${x - 5 * unit} ${bbox.top}h${10 * unit}l${-5 * unit} ${10 * unit}z`),
        );
      }
      const chosen = this.xs[this.run.selected.at];
      if (visible(chosen)) {
        ctx.fillStyle = colour("ink");
        ctx.fillRect(this.pixel(chosen) - unit / 2, bbox.top, unit, bbox.height);
      }
      ctx.restore();
    }

    update() {
      const [min, max] = this.view.range;
      if (this.plot.width !== this.node.clientWidth) {
        this.plot.setSize({ width: this.node.clientWidth, height: this.height });
      }
      this.plot.setScale("x", { min, max });
      this.plot.redraw(true, true);
      this.readout.textContent = this.balance(this.run.selected);
    }
  };
}
