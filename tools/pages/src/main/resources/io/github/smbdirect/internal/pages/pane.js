// One run: its charts, its sequence diagram and the detail of the chosen step, kept in agreement.
{
  const { element, button, Plots, Sequence } = smbd;

  smbd.Pane = class {
    /** `chosen` hears of each step that the reader chooses here, `elsewhere` of a frame it lacks. */
    constructor(parent, run, id, chosen, elsewhere) {
      Object.assign(this, { run, chosen, elsewhere, opened: new Set() });
      this.plots = new Plots(run, (row) => this.choose(row));
      this.sequence = new Sequence(run, id, Boolean(run.letter), (row) => this.visit(row));
      this.notice = element("p", { class: "notice", role: "status" });
      this.bar = this.stepBar();
      this.detail = element("div", { class: "detail" });
      // What the reader has unfolded stays so from step to step.
      const remember = ({ target }) =>
        this.opened[target.open ? "add" : "delete"](target.className);
      this.detail.addEventListener("toggle", remember, true);
      this.plots.node.addEventListener("pointerup", () => this.focus());
      this.node = element(
        "div",
        { class: "pane", role: "group", "aria-label": run.title },
        run.letter && element("h3", {}, run.title),
        [this.plots.bar, this.plots.node, this.bar, this.sequence.node, this.detail],
      );
      parent.append(this.node);
      this.plots.setAxis("step");
      this.update();
    }

    stepBar() {
      const { rows, unit, letter } = this.run;
      const place = element("input", {
        type: "number",
        name: "place",
        placeholder: unit,
        "aria-label": `Go to ${unit}`,
      });
      const onsubmit = (event) => {
        event.preventDefault();
        const [least, most] = this.run.extent();
        const asked = place.valueAsNumber;
        const outside = unit === "frame" && (asked < least || asked > most);
        if (outside && this.elsewhere(asked)) return;
        this.goTo(asked);
        this.reveal();
      };
      const filter = element("input", {
        type: "checkbox",
        name: "messages",
        checked: this.sequence.messagesOnly,
        onchange: () => this.sequence.filter(filter.checked),
      });
      return element(
        "div",
        { class: "bar steps" },
        letter && element("b", {}, letter),
        button("\u25c2 Back", "back", () => this.step(-1)),
        button("Step \u25b8", "step", () => this.step(1)),
        element("form", { onsubmit, novalidate: "" }, place, element("button", {}, "Go")),
        rows.some((row) => row.cases.length > 0) &&
          element(
            "span",
            { class: "seek" },
            button("\u25c2", "previous", () => this.seek(-1), "Previous broken rule"),
            "Broken rule",
            button("\u25b8", "next", () => this.seek(1), "Next broken rule"),
          ),
        rows.some((row) => row.kind === "local") && element("label", {}, filter, " Only messages"),
        this.notice,
      );
    }

    /** Acts on a key, and tells whether it has a meaning here. */
    key(name) {
      const actions = {
        "+": () => this.plots.zoom(0.5),
        "=": () => this.plots.zoom(0.5),
        "-": () => this.plots.zoom(2),
        0: () => this.plots.showAll(),
        n: () => this.seek(1),
        p: () => this.seek(-1),
        ArrowLeft: () => this.plots.pan(-0.25),
        ArrowRight: () => this.plots.pan(0.25),
      };
      if (!Object.hasOwn(actions, name)) return false;
      actions[name]();
      return true;
    }

    step(by) {
      const row = this.sequence.beside(by);
      if (row === this.run.selected) {
        this.notice.textContent = `This is the ${by > 0 ? "last" : "first"} step.`;
        this.reveal();
      } else {
        this.visit(row);
      }
    }

    seek(direction) {
      const { rows, selected } = this.run;
      const broken = rows.filter((row) => row.cases.length > 0);
      const next =
        direction > 0
          ? (broken.find((row) => row.at > selected.at) ?? broken[0])
          : (broken.findLast((row) => row.at < selected.at) ?? broken.at(-1));
      if (next) this.visit(next);
      else this.notice.textContent = "No step of this run breaks a rule.";
    }

    /** Goes to a frame or line that the reader has named, and never silently to another. */
    goTo(place, side, rule) {
      const { unit } = this.run;
      const [least, most] = this.run.extent();
      if (!(Number.isInteger(place) && place >= least && place <= most)) {
        const what = Number.isNaN(place)
          ? `Type the number of a ${unit}`
          : `No ${unit} ${place} here`;
        this.notice.textContent = `${what}: this run has ${unit}s ${least} to ${most}.`;
        return;
      }
      const { row, there } = this.run.find(place, side, rule);
      this.choose(row, true);
      if (!there) {
        this.notice.textContent = `This run has no step at ${unit} ${place}. The nearest is at ${this.run.placeOf(row)}.`;
      }
    }

    visit(row) {
      this.choose(row);
      this.reveal();
    }

    choose(row, close = false) {
      this.show(row, close, "");
      this.chosen(this, close);
    }

    /** Shows a row. `lack` says why it is not the match of what the other run shows. */
    show(row, close, lack) {
      this.run.selected = row;
      this.notice.textContent = lack;
      this.node.classList.toggle("unmatched", lack !== "");
      this.plots.bringIn(row, close);
      this.update();
    }

    /** Scrolls the page, if need be, so that the chosen message, its rule and its bytes show. */
    reveal() {
      const { bottom } = this.detail.firstChild.getBoundingClientRect();
      if (this.bar.getBoundingClientRect().top < 0 || bottom > innerHeight) this.scrollTo();
    }

    scrollTo() {
      this.bar.scrollIntoView();
    }

    focus() {
      this.sequence.list.focus({ preventScroll: true });
    }

    remove() {
      this.plots.removeCharts();
      this.node.remove();
    }

    update() {
      this.plots.update();
      this.sequence.update();
      if (this.shown === this.run.selected) return;
      this.shown = this.run.selected;
      this.detail.replaceChildren(...smbd.detail(this.run, this.shown));
      for (const part of this.detail.querySelectorAll("details")) {
        part.open = this.opened.has(part.className);
      }
    }
  };
}
