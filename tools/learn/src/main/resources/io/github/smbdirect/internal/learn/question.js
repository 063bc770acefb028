// Marks the reply to a lesson's question as Question.judge does, from the same record.
{
  const question = JSON.parse(document.getElementById("question").textContent);
  const form = document.querySelector(".question");
  const status = form.querySelector("[role=status]");

  function say(tone, verdict = "", reason = "") {
    const heading = document.createElement("b");
    heading.textContent = verdict;
    status.className = tone;
    status.replaceChildren(heading, reason);
  }

  function numberIn(typed) {
    const [, whole, fraction, unit] = new RegExp(`^${form.dataset.number}$`).exec(typed) ?? [];
    const factor = Object.hasOwn(question.units, unit) ? question.units[unit] : 0;
    if (factor === 0 || (factor === 1 && fraction)) {
      return "";
    }
    const number = Number(whole.replace(/\D/g, "") + (fraction ?? "")) * factor;
    return Number.isInteger(number) ? String(number) : "";
  }

  form.addEventListener("input", () => say(""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = form.elements.reply.value.trim().toLowerCase();
    const given = question.choices.length > 0 ? typed : numberIn(typed);
    if (given === "") {
      say("doubt", question.choices.length > 0 ? "Choose one first." : `Give ${question.form}.`);
    } else if (given === question.answer) {
      say("good", "\u2713 Right. ", question.explanation);
    } else {
      const side = Number(given) < Number(question.answer) ? "few" : "many";
      const reason = question.mistakes[given] ?? `That is too ${side}. ${question.method}`;
      say("bad", "\u2717 No. ", reason);
    }
    status.scrollIntoView({ block: "nearest" });
  });
}
