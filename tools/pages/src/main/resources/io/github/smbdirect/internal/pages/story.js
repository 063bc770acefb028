// What only a counterexample has: how both ends stand after a step, and what is broken in the end.
{
  const { SIDES, element, cell, table, folded } = smbd;
  const STANDING = {
    "Credits in hand": (side) => `end.${side}.sendCredits`,
    "Credits granted to the peer": (side) => `end.${side}.receiveCredits`,
    "Receive buffers posted": (side) => `end.${side}.posted`,
    "Bytes waiting to be sent": (side) => `policy.${side}.unsent`,
    Status: (side) => `end.${side}.status`,
  };

  const code = (text) => cell(element("code", {}, text ?? ""));

  /** Returns the parts of a step's detail. */
  smbd.story = ({ story }, { index }) => {
    const { changes } = story.steps[index];
    const before = Object.assign({}, ...story.steps.slice(0, index).map((step) => step.changes));
    const after = { ...before, ...changes };
    const value = (name) =>
      index > 0 && name in changes
        ? cell(`${before[name]} \u2192 `, element("mark", {}, after[name]))
        : cell(after[name]);
    const standing = Object.entries(STANDING)
      .filter(([, path]) => path(SIDES[0]) in after)
      .map(([what, path]) => [cell(what), SIDES.map((side) => value(path(side)))]);
    const changed = Object.keys(changes).map((name) => [name, before[name], after[name]].map(code));
    const all = Object.entries(after).map((entry) => entry.map(code));
    const [broken, ...how] = story.ending;
    const last = story.steps.length - 1;
    return {
      looping:
        index >= story.loop &&
        element(
          "p",
          {},
          `Steps ${story.loop} to ${last} repeat for ever, and this is one of them.`,
        ),
      ending:
        index === last &&
        element(
          "div",
          { class: "card bad ending" },
          element("p", {}, element("b", {}, `\u2717 ${broken} `), how.join(" ")),
        ),
      standing: standing.length > 0 && table(["after this step", ...SIDES], standing, "standing"),
      variables: [
        folded("changes", "The variables that this step changes", [
          table(["variable", "from", "to"], changed, "state"),
        ]),
        folded("whole", "The whole state", [table(["variable", "value"], all, "state")]),
      ],
    };
  };
}
