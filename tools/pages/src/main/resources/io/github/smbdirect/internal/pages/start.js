// Opens the viewer at what matters most, follows links to steps, and keeps the address.
{
  const { element, data, counterpart, Run, Pane } = smbd;

  for (const place of document.querySelectorAll("[data-finding]")) {
    place.append(smbd.filledRule(data.findings[place.dataset.finding]));
  }

  const root = document.querySelector(".panes");
  const runs = new Map();
  const runAt = (i) => runs.get(i) ?? runs.set(i, new Run({ i, ...data.runs[i] })).get(i);
  const chooser = element(
    "select",
    {
      name: "run",
      "aria-label": "Connection or model",
      onchange: () => {
        open(chooser.selectedIndex);
        remember();
      },
    },
    data.runs.map(({ title }) => element("option", {}, title)),
  );
  let panes = [];
  let active = null;

  function chosen(leader, close) {
    active = leader;
    for (const pane of panes.filter((other) => other !== leader)) {
      const { row, lack } = counterpart(pane.run, leader.run);
      pane.show(row, close, lack ?? "");
    }
  }

  /** Returns the pane of a run. A comparison shows both its runs, and other pages one. */
  function open(i) {
    if (!panes.some(({ run }) => run.i === i)) {
      for (const pane of panes) pane.remove();
      const shown = data.aligned ? data.runs.map((_, at) => at) : [i];
      panes = shown.map((at) => new Pane(root, runAt(at), `run${at}`, chosen, elsewhere));
    }
    chooser.selectedIndex = i;
    active = panes.find(({ run }) => run.i === i);
    return active;
  }

  /** Goes where an address says. A link names a connection, of which there may be two views.
   * A frame alone is looked for in all of them. */
  function follow(address) {
    const asked = Object.fromEntries(new URLSearchParams(address.slice(1)));
    const place = Number(asked.frame ?? asked.line ?? asked.step);
    const views = data.runs
      .flatMap(({ subject }, i) => {
        const run = asked.run ?? (data.aligned ? 0 : i);
        const meant = asked.of ? subject === Number(asked.of) : i === Number(run);
        return meant && !Number.isNaN(place) ? [i] : [];
      })
      .map((i) => ({ i, ...runAt(i).find(place, asked.side, asked.rule) }));
    if (views.length === 0) return false;
    const pane = open(views.reduce((best, view) => (view.miss < best.miss ? view : best)).i);
    const exact = pane.run.rows[Number(asked.row)];
    if (exact?.place === place) pane.choose(exact, true);
    else pane.goTo(place, asked.side, asked.rule);
    return true;
  }

  /** Goes to a frame that another connection has, if one does. */
  function elsewhere(frame) {
    const has = (_, i) => runAt(i).unit === "frame" && runAt(i).find(frame).there;
    if (data.aligned || !data.runs.some(has)) return false;
    follow(`#frame=${frame}`);
    active.notice.textContent = `Frame ${frame} is in another connection: ${active.run.title}.`;
    active.scrollTo();
    active.focus();
    return true;
  }

  /** A run that went well opens at its start, and not at a rule that did no harm. */
  function openAtWhatMatters() {
    const link = (card) => document.querySelector(`${card} a.step`);
    const first = link(".card.bad") ?? link(".card.doubt");
    if (!(first && follow(first.hash))) open(0).choose(runAt(0).rows[0]);
  }

  /** Puts the chosen step into the address. A frame or line alone may not tell which it is. */
  function remember() {
    const { i, unit, selected } = active.run;
    const row = active.run.find(selected.place).row === selected ? "" : `&row=${selected.at}`;
    const address = `#${data.runs.length > 1 ? `run=${i}&` : ""}${unit}=${selected.place}${row}`;
    if (location.hash !== address) history.replaceState(null, "", address);
  }

  function onKey(event) {
    const typing = event.target.matches("input[type=number], select, pre, .scrolls");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const pane = panes.find(({ node }) => node.contains(event.target)) ?? active;
    if (!pane.key(event.key)) return;
    event.preventDefault();
    if (!pane.node.contains(event.target)) pane.focus();
  }

  function onLink(event) {
    const link = event.target.closest("a.step");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", link.hash);
    follow(link.hash);
    active.scrollTo();
    active.focus();
  }

  if (root) {
    if (!data.aligned && data.runs.length > 1) root.before(element("p", {}, chooser));
    if (follow(location.hash)) active.scrollTo();
    else openAtWhatMatters();
    // Browsers limit how often an address may change, so it waits for the end of a gesture.
    for (const end of ["click", "pointerup", "submit", "keyup"])
      root.addEventListener(end, remember);
    document.addEventListener("keydown", onKey);
    document.addEventListener("click", onLink);
    addEventListener("hashchange", () => follow(location.hash) || openAtWhatMatters());
    const redraw = () => {
      for (const pane of panes) pane.update();
    };
    addEventListener("resize", redraw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  }
}
