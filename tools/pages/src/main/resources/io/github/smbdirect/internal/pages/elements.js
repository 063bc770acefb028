// What the pages' scripts share. Text reaches the page only through `element`, as text nodes.
globalThis.smbd = {
  SIDES: ["initiator", "listener"],

  /** Makes an element. A key such as "onclick" adds a listener; false or no value leaves a thing out. */
  element(tag, attributes = {}, ...children) {
    const isThere = (thing) => (thing ?? false) !== false;
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) {
        node.addEventListener(name.slice(2), value);
      } else if (isThere(value)) {
        node.setAttribute(name, value);
      }
    }
    node.append(...children.flat(2).filter(isThere));
    return node;
  },

  cell: (...content) => smbd.element("td", {}, content),

  /** Makes a table from the titles of its columns, and the cells of each row. */
  table(titles, rows, style) {
    const { element } = smbd;
    const heading = titles.map((title) => element("th", {}, title));
    return element(
      "table",
      { class: style },
      element("thead", {}, element("tr", {}, heading)),
      element(
        "tbody",
        {},
        rows.map((cells) => element("tr", {}, cells)),
      ),
    );
  },

  folded: (name, title, content) =>
    smbd.element("details", { class: name }, smbd.element("summary", {}, title), content),

  /** `spoken` stands in for a label that is only a sign. */
  button: (label, name, onclick, spoken) =>
    smbd.element(
      "button",
      { type: "button", "data-do": name, "aria-label": spoken, title: spoken, onclick },
      label,
    ),

  number: (value) => (value === null ? "?" : value.toLocaleString("en-US")),

  count: (value, noun) => `${smbd.number(value)} ${noun}${value === 1 ? "" : "s"}`,

  duration(micros) {
    if (micros < 1000) return `${micros} \u00b5s`;
    if (micros >= 1e5 && micros < 1e6) return `${Math.floor(micros / 1e3)} ms`;
    return micros < 1e6 ? `${(micros / 1e3).toFixed(1)} ms` : `${(micros / 1e6).toFixed(1)} s`;
  },

  /** Returns the first index of a list at which `reached` holds, or its length. */
  search(list, reached) {
    let low = 0;
    for (let high = list.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (reached(list[middle])) high = middle;
      else low = middle + 1;
    }
    return low;
  },

  data: JSON.parse(document.getElementById("page-data").textContent),
};
