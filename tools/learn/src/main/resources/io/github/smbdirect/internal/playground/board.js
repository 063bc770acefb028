// Draws one position: both ends, the wire between them, and a button for each move.
globalThis.playgroundBoard = (() => {
  const SIDES = [
    { name: "Client", role: "initiator" },
    { name: "Server", role: "listener" },
  ];
  const RUNS = { player: "you decide everything", Reference: "a correct peer" };
  const MARKS = { refused: "forbidden", unlawful: "breaks a rule" };

  /** Makes an element from "tag.class.class". */
  function make(selector, ...children) {
    const [tag, ...classes] = selector.split(".");
    return smbd.element(tag, { class: classes.join(" ").trim() || null }, ...children);
  }

  function coins(number) {
    return Array.from({ length: Math.max(0, number) }, () => make("span.coin"));
  }

  function button(selector, label, press) {
    const element = make(`button.${selector}`, label);
    element.type = "button";
    element.addEventListener("click", press);
    return element;
  }

  function moveButton(offer, title, press) {
    // The answer to a trial is not given away.
    const lawful = offer.breaks.length === 0 || offer.row === "TRIAL";
    const mark = lawful ? "" : offer.to === null ? "refused" : "unlawful";
    const element = button(`move.${mark}`, offer.label, () => press(offer));
    element.dataset.key = offer.key;
    element.ariaLabel = [SIDES[offer.side].name, title, offer.label, MARKS[mark]]
      .filter(Boolean)
      .join(", ");
    return element;
  }

  /** One line of an end's state. It is marked if the last move changed it. */
  function fact(name, field, scene, earlier, ...drawing) {
    const value = make("dd", ...drawing);
    value.dataset.fact = field;
    value.classList.toggle(
      "changed",
      JSON.stringify(scene[field]) !== JSON.stringify(earlier[field]),
    );
    return [make("dt", name), value];
  }

  function facts(scene, earlier, peer) {
    const line = (name, field, ...drawing) => fact(name, field, scene, earlier, ...drawing);
    const buffers = scene.buffers.map((kind) => make(`span.buffer.${kind}`, kind.toLowerCase()));
    const sent = scene.messages.filter((state) => state === "sent").length;
    const begun = scene.messages.includes("partly") ? ", and a part" : "";
    const counters = scene.counters.map(({ name, value }) => make("code", `${name} ${value}`));
    return make(
      "dl.facts",
      line("Credits", "credits", make("b.balance", String(scene.credits)), coins(scene.credits)),
      line("Buffers", "buffers", buffers),
      scene.messages.length > 0 &&
        line("Sent", "messages", `${sent} of ${scene.messages.length}${begun}`),
      peer.messages.length > 0 &&
        line("Received", "received", `${scene.received} of ${peer.messages.length}`),
      counters.length > 0 && line("Counters", "counters", counters),
    );
  }

  function controls(notes, offers, press) {
    return smbd.data.rows.flatMap(({ row, title }) => {
      const note = notes.find((candidate) => candidate.row === row);
      const here = offers.filter((offer) => offer.row === row);
      if (row === "WIRE" || (!note && here.length === 0)) {
        return [];
      }
      return make(
        "div.row",
        make("div.about", make("b", title), " ", make("span.muted", note?.text ?? "")),
        make(
          "div.buttons",
          here.map((offer) => moveButton(offer, title, press)),
        ),
      );
    });
  }

  function end(side, { scenes, earlier, codes, offers, press }) {
    const { name, role } = SIDES[side];
    const scene = scenes[side];
    // Once the game is over, the player's own rows would ask for choices that are gone.
    const over = codes[side] === "player" && offers.some((offer) => offer.row === "TRIAL");
    const panel = make(
      `section.end.${role}-end`,
      make(
        "header",
        make(`h3.${role}`, name),
        make("span.muted", RUNS[codes[side]] ?? codes[side]),
        !scene.open && make("span.badge.bad", "connection broken"),
      ),
      facts(scene, earlier[side], scenes[1 - side]),
      controls(
        over ? [] : scene.notes,
        offers.filter((offer) => offer.side === side),
        press,
      ),
    );
    panel.ariaLabel = name;
    return panel;
  }

  function lane(side, { scenes, earlier, offers, press }) {
    const { wire } = scenes[side];
    const packets = wire.map(({ content, grants }) =>
      make(
        "li.packet",
        make("span", content),
        make("span.muted", `grants ${grants}`, coins(grants)),
      ),
    );
    if (wire.length > earlier[side].wire.length) {
      packets.at(-1).classList.add("new");
    }
    const deliver = offers.find((offer) => offer.side === side && offer.row === "WIRE");
    const track = make("ol.track", packets);
    track.ariaLabel = `In flight from the ${SIDES[side].name.toLowerCase()}`;
    return make(
      `div.lane.from-${SIDES[side].role}`,
      track,
      make(
        "div.buttons",
        deliver
          ? moveButton(deliver, "", press)
          : wire.length === 0 && make("span.muted", "nothing in flight"),
      ),
    );
  }

  function draw(view) {
    const wire = make("section.wire", make("h3.muted", "Wire"), lane(0, view), lane(1, view));
    wire.ariaLabel = "Wire";
    return [end(0, view), wire, end(1, view)];
  }

  return { SIDES, make, button, draw };
})();
