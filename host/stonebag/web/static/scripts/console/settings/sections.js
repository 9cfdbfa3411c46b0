import { access } from "./access.js";
import { bag } from "./bag.js";
import { booth } from "./booth.js";
import { campaigns } from "./campaigns.js";
import { devices } from "./devices.js";
import { nights } from "./nights.js";

/** Each is `{ title, hint, content(view), opened?() }`: a row in the Table tab, which opens as a sheet. */
export const SECTIONS = [bag, nights, campaigns, devices, access, booth];
