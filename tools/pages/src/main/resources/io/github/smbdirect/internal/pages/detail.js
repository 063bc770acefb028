// Everything about one step: what it does, the rules that it breaks, and its header's bytes.
{
  const { SIDES, element, cell, table, folded, number, count, data } = smbd;
  const MESSAGES = { Request: "Negotiate Request", Response: "Negotiate Response" };
  const IN_HEX = /Version|flags|status|token/;

  const hex = (value, digits) => value.toString(16).padStart(digits, "0");
  const capital = (text) => text.replace(/^./, (first) => first.toUpperCase());

  /** Shows a rule's TLA+ text twice: as it is written, and with the values of one case. */
  smbd.filledRule = ({ rule, values }) => {
    const { parts, references, file } = data.rules[rule];
    const text = (between) =>
      element(
        "pre",
        {},
        parts.map((part, i) => [part, i < references.length && between(i)]),
      );
    return element(
      "div",
      { class: "rule" },
      element("p", { class: "muted" }, `${rule} as spec/${file} has it, and with the values:`),
      text((i) => references[i]),
      text((i) => element("mark", { title: references[i] }, values[i])),
    );
  };

  function broken({ rule, side, excuse, read }) {
    const { text, authority } = data.rules[rule];
    const heading = `The ${SIDES[side]} breaks ${rule}${excuse}. `;
    return element(
      "div",
      { class: excuse ? "card usual" : "card bad" },
      element(
        "p",
        {},
        element("b", {}, excuse ? heading : `\u2717 ${heading}`),
        `${text} `,
        element("span", { class: "muted" }, authority),
      ),
      read ? element("p", {}, element("code", {}, read)) : null,
    );
  }

  function show(name, value, size) {
    if (typeof value !== "number") return value === null ? "?" : String(value);
    return IN_HEX.test(name) ? `0x${hex(value, 2 * size)}` : number(value);
  }

  /** Headers are little-endian. */
  function bytes(value, size) {
    const byte = (_, i) => (value === null ? "??" : hex(Math.floor(value / 256 ** i) % 256, 2));
    return Array.from({ length: size }, byte).join("\u00a0");
  }

  function header(fields, { shape }) {
    const rows = shape.header.map(({ name, title, offset, size }) => [
      cell(String(offset)),
      cell(element("code", {}, bytes(fields[name], size))),
      cell(title),
      cell(show(name, fields[name], size)),
    ]);
    return table(["at", "bytes", "field", "value"], rows, "header");
  }

  function aboutHeader(run, fields, { shape }) {
    const notes = [
      `The Send has ${count(fields.length, "byte")}.`,
      fields.invalidate && `It invalidates the token ${show("token", fields.token, 4)}.`,
      run.origin !== "CAPTURE" && "The bytes are made from the step's fields.",
    ];
    const meanings = shape.header.map(({ title, meaning }) => [cell(title), cell(meaning)]);
    return [
      element("p", { class: "muted" }, notes.filter(Boolean).join(" ")),
      folded("meanings", "What the fields mean", [table(["field", "meaning"], meanings, null)]),
    ];
  }

  function plainFields(fields, { shape }) {
    const rows = Object.entries(fields).map(([name, value]) => [
      cell(name),
      cell(show(name, value, 4)),
    ]);
    return rows.length > 0 && table([shape.name, "value"], rows, null);
  }

  function circumstances(run, row) {
    const before = run.rows[row.at - 1];
    const credits = SIDES.map((side, i) => {
      const now = row.ends[i].most;
      const was = before && before.kind !== "stretch" ? before.ends[i].most : now;
      return `${side} ${was === now ? "" : `${number(was)}\u00a0\u2192\u00a0`}${number(now)}`;
    });
    const carried = smbd.carried(run, row);
    const parts = [
      carried ? `It belongs to the ${carried}.` : row.shape && row.note,
      `Credits: ${credits.join(", ")}.`,
      run.timed && `At ${(row.micros / 1e6).toFixed(6)} s.`,
    ];
    return element("p", {}, parts.filter(Boolean).join(" "));
  }

  function headline(run, row) {
    const sender = run.sender(row);
    if (!run.story && sender !== null && row.shape?.header.length > 0) {
      const kind = row.shape.name.replace(/^(Send|Receive|Refuse)/, "");
      return `${MESSAGES[kind] ?? "Data Transfer"} from the ${SIDES[sender]}`;
    }
    const told = run.told(row);
    return told ? `${told.who} ${told.does}.` : capital(row.note);
  }

  function summedUp(run, row) {
    return element(
      "div",
      {},
      element(
        "h3",
        {},
        `${count(row.count, "step")} from ${run.unit} ${row.place} to ${row.lastPlace}`,
      ),
      element(
        "p",
        {},
        "These are summed up, to keep the file small: the chart shows their least and most credits. Every step is kept near the start, the end, incidents, and the first cases of each finding.",
      ),
    );
  }

  /** Returns what a reader must have in view, and then the rest. */
  smbd.detail = (run, row) => {
    if (row.kind === "stretch") return [summedUp(run, row)];
    const fields = row.shape && run.fields(row);
    const isMessage = row.shape?.header.length > 0;
    const { looping, ending, standing, variables } = run.story ? smbd.story(run, row) : {};
    return [
      element(
        "div",
        { class: "chief" },
        element("h3", {}, `${capital(run.placeOf(row))}: ${headline(run, row)}`),
        !run.story && circumstances(run, row),
        row.trouble && element("p", { class: "fault" }, `\u2717 ${row.trouble.join(" ")}`),
        row.cases.map(broken),
        ending || looping,
        isMessage ? header(fields, row) : (standing ?? (row.shape && plainFields(fields, row))),
      ),
      element(
        "div",
        {},
        isMessage && standing,
        row.cases.map(smbd.filledRule),
        isMessage && aboutHeader(run, fields, row),
        variables,
      ),
    ];
  };
}
