import { act } from "../console/calling.js";
import { fetched, latest } from "../store.js";
import { formOf, submit, toggle } from "../ui/controls.js";

const form = {};

export const houseOptions = {
  title: "House options",
  hint: "Gentle fights, weapon effects, wounds that hinder",
  opened() {
    Object.assign(form, latest.view.board.options);
  },
  content() {
    const options = fetched("campaigns")?.rulesets.find(({ name }) => name === "totem").options;
    const switches = options?.map(({ name, label, help }) => toggle(label, form, name, help));
    return switches && formOf(() => act({ kind: "set_options", ...form }), switches, submit("Save"));
  },
};
