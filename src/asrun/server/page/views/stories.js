// Every story in the archive, the newest first.

import { editorLink, get, server } from "../api.js";
import { box, text } from "../dom.js";
import { empty, filters, heading, list, pages, runs, section, when } from "../parts.js";
import { dayName, length } from "../wording.js";

const ICON = "M5 4h14v16H5zM9 8h6M9 12h6M9 16h3";

/** @param {StoryRow} story */
const storyRow = (story) =>
  element(
    "a",
    { className: "story", href: editorLink(story.id, story.start) },
    element("time", {}, when(story, story.start)),
    box(
      "about",
      text("name", story.title || "Untitled story"),
      box(
        "line",
        text("faint", listed(story.name, story.folder)),
        ...story.keywords.slice(0, 5).map((keyword) => text("tag", keyword)),
      ),
    ),
    text("length", length(story.end - story.start)),
  );

/** @type {View} */
export const storiesView = {
  path: "stories",
  label: "Stories",
  icon: ICON,
  async draw(parameters) {
    /** @type {StoryRow[]} */
    const stories = await get("stories", Object.fromEntries(parameters));
    const words = parameters.get("words") ?? "";
    const label = "Title or keyword";
    const input = element("input", {
      type: "search",
      name: "words",
      id: "words",
      defaultValue: words,
      placeholder: label,
      ariaLabel: label,
      dir: "auto",
    });
    return [
      heading(
        "Stories",
        "The items of every programme, the newest first",
        filters("stories", parameters, input, element("button", {}, "Filter")),
      ),
      ...runs(stories, ({ began }) => began.slice(0, 10)).map((own) =>
        section(dayName(own[0].began), list("card", own.map(storyRow))),
      ),
      !stories.length &&
        empty(
          ICON,
          "No stories",
          words
            ? "No title or keyword has those words. Search looks through all that is said."
            : "They appear once a recording is transcribed.",
        ),
      pages("stories", parameters, stories.length === server.about.page_size),
    ];
  },
};
