import { latest } from "../../store.js";
import { button, formOf, submit, toggle } from "../../ui/controls.js";
import { sendAndClose } from "../../ui/sheet.js";
import { startCounting } from "../bag-count.js";
import { countSteppers } from "../counts.js";

const form = {};

export const bag = {
  title: "The bag",
  hint: "How many stones, or dice instead",
  opened() {
    const { sun, earth, dice } = latest.view.campaign.bag;
    Object.assign(form, { sun, earth, dice });
  },
  content: (view) => [
    formOf(
      () => sendAndClose("PATCH", "table", form),
      toggle("Dice instead of stones", form, "dice", "An even face is a Sunstone, an odd one an Earthstone."),
      !form.dice && countSteppers(form, 1),
      submit("Save"),
    ),
    !view.campaign.bag.dice && button("Count the bag on the tray", startCounting),
  ],
};
