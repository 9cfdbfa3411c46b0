import { act, isSecret, makeCall } from "../console/calling.js";
import { element } from "../dom.js";
import { button, formOf, grid, quiet, submit, textField } from "../ui/controls.js";

const LONGEST_ANSWER = 300;

let reply = {};

function question(task, send) {
  if (task.choices.length > 0)
    return grid(task.choices.map((answer) => button(answer, () => send({ answer }))));
  if (reply.step !== task.request.step) reply = { step: task.request.step, text: "" };
  const answer = async () => {
    if (await send({ answer: reply.text })) reply = {};
  };
  return formOf(
    answer,
    textField("It says", reply, "text", { required: true, maxlength: LONGEST_ANSWER }),
    submit("Note it"),
  );
}

/** The action that is under way: its open question, or its roll if that was withdrawn. */
export function taskCard({ board: { task }, call, recent }) {
  // It carries on from the latest roll or answer, so it is as secret as that.
  const before = recent.find((entry) => entry.status === "counted" && entry.outcome?.facts.unfinished);
  const request = { ...task.request, secret: isSecret() || Boolean(before?.secret) };
  const send = (response) => act({ ...request, ...response });
  const abandon = button("Abandon", () => send({ abandon: true }), { class: "plain" });
  if (call) return element("div", { class: "spread" }, quiet(`Under way: ${task.title}`), abandon);
  return element(
    "section",
    { class: "card stack question", key: "task", "aria-label": "Under way" },
    element("h2", {}, task.next),
    task.choices ? question(task, send) : button("Roll it", () => makeCall(request), { class: "primary" }),
    element("div", { class: "spread" }, quiet(task.title), abandon),
  );
}
