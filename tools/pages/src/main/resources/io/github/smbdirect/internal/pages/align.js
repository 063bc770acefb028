// Finds in one run what a step is in another: the same part of the same upper-layer message.
{
  const { SIDES } = smbd;
  const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };
  const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

  const nth = (n) => `${smbd.number(n)}${SUFFIXES[ORDINALS.select(n)]}`;
  const isNamed = (run) => run.rows.some((row) => row.partOf?.name);

  /**
   * Returns the kind of message that a row carries, and which of that kind it is. Traces and
   * recordings show no SMB2, so against those only the sender's count is left to go by.
   */
  function identity(run, row, byName) {
    const sender = run.sender(row);
    if (sender === null) return null;
    if (!row.partOf) {
      const negotiates = row.shape?.name.match(/Request|Response/);
      return negotiates && { sender, kind: `Negotiate ${negotiates[0]}`, number: 1 };
    }
    const { number, name, numberOfName } = row.partOf;
    return byName && name
      ? { sender, kind: name, number: numberOfName }
      : { sender, kind: "", number };
  }

  const words = ({ sender, kind, number }) =>
    `${nth(number)} ${kind || `message of the ${SIDES[sender]}`}`;

  /** Says which upper-layer message a row carries, if any. */
  smbd.carried = (run, row) => row.partOf && words(identity(run, row, true));

  /** Returns the fragment that leaves most nearly as much of its message to follow. */
  function nearest(run, fragments, remaining) {
    const miss = (row) => Math.abs((run.fields(row).remainingDataLength ?? 0) - (remaining ?? 0));
    return fragments.reduce((best, row) => (miss(row) < miss(best) ? row : best));
  }

  /** Returns the row of `run` that matches the chosen one of `leader`, or says that none does. */
  smbd.counterpart = (run, leader) => {
    const named = isNamed(run) && isNamed(leader);
    let at = leader.selected.at;
    while (at >= 0 && !identity(leader, leader.rows[at], named)) at--;
    if (at < 0) return { row: run.rows[0] };
    const anchor = leader.rows[at];
    const wanted = identity(leader, anchor, named);
    const identify = (row) => identity(run, row, wanted.kind !== "");
    const earlier = run.rows.filter((row) => {
      const { sender, kind, number } = identify(row) ?? {};
      return sender === wanted.sender && kind === wanted.kind && number <= wanted.number;
    });
    const same = earlier.filter((row) => identify(row).number === wanted.number);
    if (same.length === 0) {
      const last = earlier.at(-1);
      const thinned = run.rows.length < run.length ? " among the steps that this page keeps" : "";
      const instead = last ? ` This is its ${words(identify(last))}.` : "";
      return {
        row: last ?? run.selected,
        lack: `${run.letter} shows no ${words(wanted)}${thinned}.${instead}`,
      };
    }
    let row = nearest(run, same, leader.fields(anchor).remainingDataLength);
    // What lies between two messages, such as a bare grant, is matched by counting.
    for (let left = leader.selected.at - at; left > 0; left--) {
      const next = run.rows[row.at + 1];
      if (!next || identify(next)) break;
      row = next;
    }
    return { row };
  };
}
