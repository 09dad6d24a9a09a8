// Naming speakers, stories and music, and saving.

/** Rename `speaker`, or give the sentence at `index`, if there is one, to someone else. */
function askAboutSpeaker(store, speaker, index) {
  const finish = (edit) => {
    $("speaker-dialog").close();
    store.apply(edit);
    $("transcript").focus({ preventScroll: true });
  };
  const submits = (form, input, act) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      const name = input.value.trim();
      if (name && name !== speaker) act(name);
      else $("speaker-dialog").close();
    };
  };
  $("speaker-title").textContent = speaker ?? "No speaker yet";
  $("rename-form").hidden = !speaker;
  $("new-name").value = speaker ?? "";
  submits($("rename-form"), $("new-name"), (name) => finish({ kind: "rename", speaker, name }));

  $("assign-form").hidden = index === undefined;
  if (index !== undefined) {
    let stop = index + 1;
    while (stop < store.segments.length && store.segments[stop].speaker === speaker) stop++;
    const reassign = (name) =>
      finish({ kind: "reassign", first: index, stop: $("whole-turn").checked ? stop : index + 1, speaker: name });
    const choice = (name) =>
      element("button", { type: "button", style: `--voice: ${store.colour(name)}`, onclick: () => reassign(name) }, name);
    $("assign-form").reset();
    $("quoted").textContent = textOf(store.segments[index].words);
    $("others").replaceChildren(...[...store.talk.keys()].filter((name) => name !== speaker).map(choice));
    $("turn-choice").hidden = stop === index + 1;
    $("turn-length").textContent = `And the rest of this turn (${counted(stop - index - 1, "more sentence")})`;
    submits($("assign-form"), $("other-name"), reassign);
  }
  $("speaker-dialog").showModal();
  $("new-name").select();
}

function askForTitle(store, list, index) {
  const old = store.result[list]?.[index];
  if (!old) return;
  const title = prompt(list === "music" ? "Title of this music" : "Title of this story", old.title ?? "")?.trim();
  if (title && title !== old.title) store.apply({ kind: "retitle", list, index, title });
}

/** A location as the user would type it: whole when the page was opened from disk. */
function typedPath(reference) {
  const url = new URL(reference, location);
  if (url.protocol !== "file:") return decodeURIComponent(reference);
  const path = decodeURIComponent(url.pathname).replace(/(?<=[^:])\/$/, "");
  return url.host ? `//${url.host}${path}` : path.replace(/^\/(?=[a-z]:)/i, "");
}

function shellQuoted(path) {
  if (/^[\w./:-]+$/.test(path)) return path;
  return navigator.userAgent.includes("Windows") ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

function save(store) {
  const file = new Blob([laidOut(finished(store.result)), "\n"], { type: "application/json" });
  const path = typedPath(settings.result);
  const link = element("a", { href: URL.createObjectURL(file), download: path.split("/").at(-1) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  const style = settings.style === "general" ? "" : ` --style ${settings.style}`;
  $("replace-path").textContent = path;
  $("export-command").textContent =
    `asrun export ${shellQuoted(path)} -o ${shellQuoted(typedPath(settings.exports))} -f srt,txt,html${style} --overwrite`;
  $("saved-dialog").showModal();
}
