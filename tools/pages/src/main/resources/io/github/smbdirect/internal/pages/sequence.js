// The sequence diagram: a list of steps, of which only the visible ones are in the document.
{
  const { SIDES, element, number, count, duration, search } = smbd;
  const ROW_HEIGHT = 28;

  smbd.Sequence = class {
    /** `choose` hears of the row that the reader picks. */
    constructor(run, id, messagesOnly, choose) {
      Object.assign(this, { run, id, choose });
      this.space = element("div", { class: "space" });
      this.list = element(
        "div",
        {
          class: "list",
          role: "listbox",
          tabindex: 0,
          "aria-label": `Steps of ${run.title}`,
          onscroll: () => this.draw(),
          onkeydown: (event) => this.key(event),
        },
        this.space,
      );
      const heading = element(
        "div",
        { class: "row heading" },
        element("span", { class: "place" }, run.unit),
        element("span", { class: "time" }, run.timed ? "after" : ""),
        element(
          "span",
          { class: "parties" },
          SIDES.map((side) => element("span", {}, element("b", { class: side }, side), " credits")),
        ),
      );
      this.node = element("div", { class: "sequence" }, heading, this.list);
      this.filter(messagesOnly);
    }

    /** Lists the rows to show. Stretches that follow each other become one. */
    filter(messagesOnly) {
      this.messagesOnly = messagesOnly;
      this.lines = [];
      for (const row of this.run.rows) {
        const before = this.lines.at(-1);
        if (row.kind === "stretch" && before?.row.kind === "stretch") {
          before.count += row.count;
        } else if (!messagesOnly || row.kind !== "local" || row.cases.length > 0) {
          this.lines.push({ row, count: row.count });
        }
      }
      this.space.style.height = `${this.lines.length * ROW_HEIGHT}px`;
      this.update();
    }

    selectedLine() {
      return Math.max(0, search(this.lines, ({ row }) => row.at > this.run.selected.at) - 1);
    }

    /** The style sheet sets the list's height, to suit the window. */
    get linesInView() {
      return Math.floor(this.list.clientHeight / ROW_HEIGHT);
    }

    /** Returns the row that is so many lines from the chosen one, or the nearest there is. */
    beside(lines) {
      const at = this.selectedLine();
      // A hidden step is chosen by a chart or a link, and stands just below its line.
      const to = at + lines + (lines < 0 && this.lines[at]?.row.at < this.run.selected.at ? 1 : 0);
      return this.lines[Math.min(Math.max(to, 0), this.lines.length - 1)]?.row ?? this.run.selected;
    }

    key(event) {
      const moves = {
        ArrowDown: 1,
        ArrowUp: -1,
        PageDown: this.linesInView,
        PageUp: -this.linesInView,
        End: Infinity,
        Home: -Infinity,
      };
      if (!Object.hasOwn(moves, event.key)) return;
      event.preventDefault();
      this.choose(this.beside(moves[event.key]));
    }

    /** Brings the selection into view. After a jump it stands low, below what led to it. */
    update() {
      const top = this.selectedLine() * ROW_HEIGHT;
      const above = this.list.scrollTop - top;
      const below = top + ROW_HEIGHT - this.list.scrollTop - this.list.clientHeight;
      if (above > ROW_HEIGHT || below > ROW_HEIGHT) {
        this.list.scrollTop = top - Math.floor(this.linesInView * 0.7) * ROW_HEIGHT;
      } else if (above > 0 || below > 0) {
        this.list.scrollTop += above > 0 ? -above : below;
      }
      this.draw();
    }

    draw() {
      const first = Math.floor(this.list.scrollTop / ROW_HEIGHT);
      const selected = this.selectedLine();
      const lines = this.lines.slice(first, first + this.linesInView + 2);
      this.space.replaceChildren(...lines.map((line, i) => this.row(line, first + i, selected)));
      const drawn = selected >= first && selected < first + lines.length;
      if (drawn) this.list.setAttribute("aria-activedescendant", `${this.id}-${selected}`);
      else this.list.removeAttribute("aria-activedescendant");
    }

    row({ row, count: steps }, at, selected) {
      const node = element("div", {
        id: `${this.id}-${at}`,
        class: `row ${row.kind}${row.cases.length > 0 && row.grave ? " broken" : ""}`,
        role: "option",
        "aria-selected": String(at === selected),
        "aria-posinset": at + 1,
        "aria-setsize": this.lines.length,
        onclick: () => this.choose(row),
      });
      node.style.top = `${at * ROW_HEIGHT}px`;
      if (row.kind === "stretch") {
        node.append(`\u22ef ${count(steps, "step")} left out \u22ef`);
        return node;
      }
      const before = this.lines[at - 1]?.row;
      const pause = this.run.timed && before && before.kind !== "stretch";
      const micros = pause ? row.micros - before.micros : 0;
      node.append(
        element("span", { class: "place" }, String(row.place)),
        element("span", { class: micros >= 1e6 ? "time long" : "time" }, pause && duration(micros)),
        this.credits(row, 0),
        this.between(row),
        this.credits(row, 1),
      );
      return node;
    }

    credits(row, side) {
      const { most, starved } = row.ends[side];
      return element("span", { class: `credits${starved ? " starved" : ""}` }, number(most));
    }

    between(row) {
      const sender = this.run.sender(row);
      const label = this.run.label(row);
      const style = sender === null ? `at-${SIDES[row.side]}` : `arrow from-${SIDES[sender]}`;
      return element(
        "span",
        { class: `between ${style}`, title: label },
        element(
          "span",
          { class: "label" },
          element("span", { class: "unseen" }, `${SIDES[sender ?? row.side]}: `),
          row.cases.map(({ rule, excuse }) =>
            element(
              "b",
              { class: excuse ? "muted" : "fault" },
              `${excuse ? "" : "\u2717 "}${rule} `,
            ),
          ),
          label,
        ),
      );
    }
  };
}
