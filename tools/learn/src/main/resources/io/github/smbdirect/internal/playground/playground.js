// Joins the page's controls to the round that is being played, and says what each move did.
(() => {
  const { count, data } = smbd;
  const { SIDES, make, button, draw } = globalThis.playgroundBoard;
  const { NO_WAY } = globalThis.PlaygroundRound;
  const byId = (id) => document.getElementById(id);
  // Later ones follow from the first.
  const MOST_CHANGES_TOLD = 2;

  const rounds = data.challenges.flatMap((challenge) =>
    challenge.rounds.map((round) => new globalThis.PlaygroundRound(challenge, round)),
  );
  let round = rounds[0];

  const roundsOf = (challenge) => rounds.filter((other) => other.challenge === challenge);
  const nextRound = () => rounds[rounds.indexOf(round) + 1];
  const earlierWin = () =>
    roundsOf(round.challenge).findLast(
      (other) => other.win && rounds.indexOf(other) < rounds.indexOf(round),
    )?.win;
  const keyed = (key) =>
    [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key);

  // What the console says

  function say(tone, ...parts) {
    byId("message").className = `card ${tone}`;
    byId("message").replaceChildren(...parts.flat().filter(Boolean));
    byId("message").scrollTop = 0;
  }

  function ruleCard({ rule, values }) {
    const { name, section, sentence, place, tla } = data.rules[rule];
    return make(
      "details.rule",
      make("summary", make("b", `${name}: `), sentence, make("span.muted", ` Here ${values}.`)),
      make("pre", tla),
      make("p.muted", `This is the rule in ${place}. It comes from MS-SMBD ${section}.`),
    );
  }

  function verdict() {
    const positions = count(round.graph.positions.length, "position");
    return round.distance(0) === NO_WAY
      ? `It cannot be done: none of this game's ${positions} meets the goal.`
      : `It can be done in ${count(round.distance(0), "move")}. This game has ${positions}.`;
  }

  function opening() {
    const struck = round.offers().some((offer) => offer.to === null);
    return `Press a move at either end.${struck ? " One that is struck out tells you why it is forbidden." : ""}`;
  }

  function outlook() {
    if (round.distance() === 0) {
      const badge = make("span.badge.good", `Goal reached in ${count(round.made, "move")}`);
      return make("p", badge, " ", round.moral);
    }
    if (round.distance() === NO_WAY && round.distance(0) !== NO_WAY) {
      const badge = make("span.badge.doubt", "No way to the goal from here");
      return make("p", badge, " Undo, or restart.");
    }
    return (
      round.offers().length === 0 && make("p", "Nothing is left to do, and the goal is not met.")
    );
  }

  function report() {
    const move = round.path[round.made - 1];
    if (!move) {
      say("", make("p", opening()));
    } else if (round.distance() === 0) {
      say("good", outlook(), make("p", move.told), move.breaks.map(ruleCard));
    } else {
      const told = make("p", move.told, move.breaks.length > 0 && " That breaks a rule:");
      say("", told, move.breaks.map(ruleCard), outlook());
    }
  }

  // A move that is not made. Its card has a place of its own, so it covers nothing.

  function objection(offer) {
    const end = SIDES[offer.side].name.toLowerCase();
    const scene = round.scenes()[offer.side];
    if (!scene.open) {
      return [make("p", `The ${end}'s connection is broken, so no Send can leave it.`)];
    }
    if (offer.breaks.length === 0) {
      const holds = `The ${end} holds ${count(scene.credits, "credit")}, and no rule forbids a Send.`;
      return [make("p", `${holds} But the game ends at its goal, so the Send is not made.`)];
    }
    const attempt = offer.told.replace(/ (send|post)s /, " may not $1 ");
    return [
      make("p", make("span.badge.bad", "Forbidden"), " ", attempt),
      ...offer.breaks.map(ruleCard),
    ];
  }

  function refuse(offer) {
    const close = button("close", "Close", () => {
      closeRefusal();
      keyed(offer.key).focus();
    });
    byId("refusal").replaceChildren(close, ...objection(offer));
    byId("refusal").hidden = false;
    uncover("refusal");
  }

  function closeRefusal() {
    byId("refusal").hidden = true;
  }

  /** Scrolls the board out from under the console, but keeps the start of one element in view. */
  function uncover(kept) {
    const box = (id) => byId(id).getBoundingClientRect();
    const covered = Math.max(0, box("stage").bottom - box("console").top);
    window.scrollBy(0, Math.min(Math.ceil(covered), box(kept).top));
  }

  // Playing

  function press(offer) {
    if (offer.to === null) {
      refuse(offer);
      return;
    }
    round.play(offer);
    show();
    if (round.distance() === 0) {
      uncover("message");
    }
  }

  function moveTo(made) {
    if (made >= 0 && made <= round.path.length) {
      round.made = made;
      show();
    }
  }

  /** Finds an earlier round's move here. Where code decides, that is the same thread's turn. */
  function counterpart(move) {
    const inRow = round.offers().filter(({ side, row }) => side === move.side && row === move.row);
    return inRow.length === 1 ? inRow[0] : inRow.find((offer) => offer.key === move.key);
  }

  /** Makes the moves that won an earlier round, for as long as this one has them. */
  function replay() {
    const moves = earlierWin();
    const changes = [];
    round.made = 0;
    for (const move of moves) {
      const same = counterpart(move);
      if ((same?.to ?? null) === null) {
        break;
      }
      round.play(same);
      if (same.told !== move.told && changes.length < MOST_CHANGES_TOLD) {
        const now = make("b", `Move ${round.made} differs: `);
        changes.push(make("p", now, same.told, make("span.muted", ` Before: ${move.told}`)));
      }
    }
    show();
    if (round.distance() !== 0) {
      reportReplay(moves, changes);
    }
  }

  function reportReplay(moves, changes) {
    const stuck = moves[round.made];
    if (!stuck) {
      const next = round.offers().find((offer) => offer.to !== null);
      const over = make("b", "The replay is over, and here it does not meet the goal.");
      say("doubt", make("p", over), changes, next && make("p", `It can go on: ${next.told}`));
      return;
    }
    const refused = counterpart(stuck);
    const stops = make("b", `The replay stops at move ${round.made + 1} of ${moves.length}.`);
    say("doubt", make("p", stops), changes, !refused && absence(stuck));
    if (refused) {
      refuse(refused);
    }
  }

  function absence(move) {
    const note = round.scenes()[move.side].notes.find(({ row }) => row === move.row);
    const { title } = data.rows.find(({ row }) => row === move.row);
    return make(
      "p",
      make("b", `Move ${round.made + 1} cannot happen: `),
      move.told,
      note && make("span.muted", ` ${title}: ${note.text}`),
    );
  }

  function hint() {
    const distance = round.distance();
    if (distance > 0) {
      const best = round.offers().find((offer) => round.distances[offer.to] === distance - 1);
      const lead = `The goal is ${count(distance, "move")} away. A shortest way starts with the marked one.`;
      say("", make("p", make("b", lead), " ", best.told));
      keyed(best.key).classList.add("hinted");
      keyed(best.key).focus();
    } else if (distance === 0) {
      report();
    } else if (round.distance(0) === NO_WAY) {
      say("doubt", make("p", `There is no hint to give. ${verdict()}`));
    } else {
      let back = 1;
      while (round.distance(round.made - back) === NO_WAY) {
        back++;
      }
      say(
        "doubt",
        make("p", `There is no way to the goal from here. Undo ${count(back, "move")}.`),
      );
    }
  }

  // Drawing

  function link(target, label, current) {
    const anchor = make("a", label, target.win && " \u2713");
    anchor.href = `#${target.id}`;
    anchor.ariaCurrent = current ? "true" : null;
    return anchor;
  }

  function showLinks() {
    byId("challenges").replaceChildren(
      ...data.challenges.map((challenge) =>
        link(roundsOf(challenge)[0], challenge.title, challenge === round.challenge),
      ),
    );
    const siblings = roundsOf(round.challenge);
    byId("rounds").hidden = siblings.length === 1;
    byId("rounds").replaceChildren(
      ...siblings.map((other, index) =>
        link(other, `${index + 1}. ${other.title}`, other === round),
      ),
    );
  }

  function showHistory() {
    byId("no-history").hidden = round.path.length > 0;
    byId("history").replaceChildren(
      ...round.path.map((move, index) => {
        const entry = button(index < round.made ? "" : "undone", move.told, () =>
          moveTo(index + 1),
        );
        entry.dataset.key = `history ${index}`;
        entry.ariaCurrent = index + 1 === round.made ? "step" : null;
        return make("li", entry);
      }),
    );
  }

  function showTools() {
    byId("undo").ariaDisabled = String(round.made === 0);
    byId("restart").ariaDisabled = String(round.made === 0);
    byId("redo").ariaDisabled = String(round.made === round.path.length);
    byId("onward").hidden = round.distance() !== 0 || !nextRound();
    byId("onward").textContent =
      nextRound()?.challenge === round.challenge ? "Try it against the fix" : "Next challenge";
    byId("replay").hidden = !earlierWin() || round.distance() === 0;
  }

  /** Drawing replaces the buttons, so the focus goes to the same one, or else to a neighbour. */
  function restoreFocus(focused) {
    if (focused.checkVisibility()) {
      return;
    }
    const key = focused.dataset.key ?? "";
    const moves = [...byId("board").querySelectorAll("button")];
    const near = moves.find((move) => move.dataset.key[0] === key[0]);
    const onward = key.startsWith("history") || byId("onward").hidden ? null : byId("onward");
    (onward ?? keyed(key) ?? near ?? moves[0] ?? byId("undo")).focus({ preventScroll: true });
  }

  function show() {
    const focused = document.activeElement;
    closeRefusal();
    byId("board").replaceChildren(
      ...draw({
        scenes: round.scenes(),
        earlier: round.scenes(Math.max(0, round.made - 1)),
        codes: round.graph.codes,
        offers: round.offers(),
        press,
      }),
    );
    showTools();
    showLinks();
    showHistory();
    report();
    restoreFocus(focused);
    round.save();
  }

  function open() {
    const named = rounds.find((candidate) => `#${candidate.id}` === location.hash);
    round = named ?? rounds[0];
    byId("title").textContent = round.challenge.title;
    byId("story").textContent = round.story;
    byId("task").textContent = round.challenge.task;
    byId("verdict").textContent = verdict();
    byId("goal").textContent = round.challenge.goalText;
    byId("bounds").textContent = round.graph.bounds;
    byId("command").textContent = `smbdirect check ${round.model}`;
    byId("threads").hidden = !round.graph.codes.some((code) => code.startsWith("Linux"));
    show();
    byId("challenges").querySelector("[aria-current]").scrollIntoView({ block: "nearest" });
    if (!named && location.hash !== "") {
      say("doubt", make("p", `There is no challenge ${location.hash}, so this is free play.`));
    }
  }

  const tools = {
    undo: () => moveTo(round.made - 1),
    redo: () => moveTo(round.made + 1),
    restart: () => moveTo(0),
    onward: () => location.assign(`#${nextRound().id}`),
    hint,
    replay,
  };
  for (const [id, use] of Object.entries(tools)) {
    byId(id).addEventListener("click", use);
  }
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      closeRefusal();
    } else if (/^[a-z]$/i.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
      document.querySelector(`[aria-keyshortcuts=${event.key.toUpperCase()}]`)?.click();
    }
  });
  window.addEventListener("hashchange", () => {
    open();
    byId("title").focus();
  });
  open();
})();
