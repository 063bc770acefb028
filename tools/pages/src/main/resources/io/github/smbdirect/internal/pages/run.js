// One timeline, read from the rows that RunRows writes.
{
  const { SIDES, number, search, told, data } = smbd;
  const KINDS = ["sent", "received", "rdma", "local", "incident"];
  const UNITS = { CAPTURE: "frame", MODEL: "step" };

  const marks = (bits) => ({ starved: (bits & 1) > 0, inTrain: (bits & 2) > 0 });

  function moment([kind, side, place, ...rest]) {
    const [note, [number, name, numberOfName], [step, ...values], ...cases] = rest.slice(6);
    return {
      kind: KINDS[kind],
      count: 1,
      side,
      place,
      ends: [0, 3].map((at) => ({
        least: rest[at],
        most: rest[at],
        posted: rest[at + 1],
        ...marks(rest[at + 2]),
      })),
      note,
      partOf: number && { number, name: data.names[name], numberOfName },
      shape: data.steps[step],
      values,
      cases,
      brokenBy: [0, 1].map((each) => cases.some((found) => found.side === each)),
    };
  }

  function stretch([count, place, lastPlace, ...rest]) {
    return {
      kind: "stretch",
      count: -count,
      place,
      lastPlace,
      ends: [0, 3].map((at) => ({
        least: rest[at],
        most: rest[at + 1],
        posted: null,
        ...marks(rest[at + 2]),
      })),
      cases: [],
      brokenBy: [0, 3].map((at) => (rest[at + 2] & 4) > 0),
    };
  }

  /** A message in few words, to stand on its arrow. */
  function onArrow(name, fields) {
    const { dataLength, remainingDataLength, creditsGranted } = fields;
    if (name.endsWith("Request")) return ["Negotiate Request"];
    const grant = `grants ${number(creditsGranted)}`;
    if (name.endsWith("Response")) return ["Negotiate Response", fields.status ? "failure" : grant];
    return [
      dataLength === 0 && remainingDataLength === 0 ? "empty" : `${number(dataLength)} B`,
      remainingDataLength === 0 ? grant : `${grant} (${number(remainingDataLength)} to follow)`,
      (fields.flags & 1) > 0 && "keepalive",
      fields.invalidate && "invalidates",
    ];
  }

  smbd.Run = class {
    constructor(run) {
      Object.assign(this, run);
      this.unit = UNITS[run.origin] ?? "line";
      let index = 0;
      this.rows = run.rows.map(([micros, ...rest], at) => {
        const row = rest[0] < 0 ? stretch(rest) : moment(rest);
        Object.assign(row, { at, index, micros, grave: row.cases.some(({ excuse }) => !excuse) });
        index += row.count;
        return row;
      });
      const grave = this.rows.some((row) => row.grave);
      for (const row of this.rows) row.grave ||= grave && row.kind === "stretch";
      for (const { place, side, headline } of run.cited) {
        const { row, miss } = this.find(place, side);
        if (miss === 0) row.trouble = [...(row.trouble ?? []), headline];
      }
      this.timed = this.rows.at(-1).micros > 0;
      this.selected = this.rows[0];
    }

    /** Returns a row's position on one of the charts' axes. */
    position(row, axis) {
      if (axis === "time") return row.micros / 1e6;
      return row.index + (this.origin === "MODEL" ? 0 : 1);
    }

    /** Returns the last row that starts at or before a position. */
    rowAt(position, axis) {
      const after = search(this.rows, (row) => this.position(row, axis) > position);
      return this.rows[Math.max(0, after - 1)];
    }

    fields(row) {
      return Object.fromEntries(row.shape.fields.map((name, i) => [name, row.values[i]]));
    }

    /** Returns who sends a row's arrow, or null if it has none. */
    sender(row) {
      if (row.kind === "received") return 1 - row.side;
      return row.kind === "sent" || row.kind === "rdma" ? row.side : null;
    }

    /** Returns who takes a row's step and what they do, unless its note says all there is. */
    told(row) {
      if (row.shape) return told(SIDES[row.side], row.shape.name, this.fields(row));
      const own = this.story?.steps[row.index];
      return own?.name ? told(SIDES[row.side], own.name, own.fields) : null;
    }

    label(row) {
      const drawn = this.sender(row) !== null && row.shape?.header.length > 0;
      const words =
        drawn && !row.shape.name.startsWith("Refuse")
          ? onArrow(row.shape.name, this.fields(row)).filter(Boolean).join(", ")
          : this.told(row)?.does;
      // An SMB2 command says most, and a narrow list cuts the end off.
      return (row.partOf ? [row.note.replace("SMB2 ", ""), words] : [words, row.note])
        .filter(Boolean)
        .join(" \u00b7 ");
    }

    placeOf(row) {
      const file = this.origin === "TWO_TRACES" && row.kind !== "stretch";
      return `${this.unit} ${row.place}${file ? ` of the ${SIDES[row.side]}'s trace` : ""}`;
    }

    /** Returns the least and the greatest frame or line. */
    extent() {
      return this.rows.reduce(
        ([least, most], row) => [
          Math.min(least, row.place),
          Math.max(most, row.lastPlace ?? row.place),
        ],
        [Infinity, 0],
      );
    }

    /** Returns the row for a frame or line, how far it misses, and whether it has that place. */
    find(place, side, rule) {
      let best = { row: this.rows[0], miss: Infinity };
      const meant = (found) => found.rule === rule && SIDES[found.side] === side;
      for (const row of this.rows) {
        let miss = Math.max(row.place - place, place - (row.lastPlace ?? row.place), 0) * 4;
        if (row.kind === "stretch") miss += 2;
        else if (this.origin === "TWO_TRACES" && side && SIDES[row.side] !== side) miss += 1e15;
        if (rule && !row.cases.some(meant)) miss += 1;
        // One frame may complete several messages. A finding means the first, anything else the last.
        if (miss < best.miss || (miss === best.miss && !rule)) best = { row, miss };
      }
      return { ...best, there: best.miss < 4 };
    }
  };
}
