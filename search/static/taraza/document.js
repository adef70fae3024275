import "./keys.js";
import { Reader } from "./reader.js";

new Reader(document.querySelector(".reader"));
