import { latest } from "../../store.js";
import { button, formOf, quiet, submit, textField } from "../../ui/controls.js";
import { sendAndClose } from "../../ui/sheet.js";

const form = { title: "" };

export const nights = {
  title: "Tonight",
  hint: "Name this night, or start the next",
  opened() {
    form.title = latest.view.night.title ?? "";
  },
  content: ({ night }) => [
    formOf(
      () => sendAndClose("PATCH", `nights/${night.id}`, { title: form.title.trim() }),
      textField(`A title for night ${night.number}`, form, "title"),
      submit("Save"),
    ),
    quiet("The next night starts by itself after a long break. Undo does not reach back past its start."),
    button("Start the next night", () => sendAndClose("POST", "nights", {})),
  ],
};
