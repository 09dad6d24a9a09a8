// What asrun asks about its speakers: turns that may be someone else's, and names that the programme gives.

/** How many other speakers an unsure turn offers, each under a number key. */
const MOST_CANDIDATES = 3;

/**
 * Each unsure turn in which something is said, with its sentences.
 * @param {Result} result @returns {UnsureTurn[]}
 */
function unsureTurns({ turns = [], segments = [] }) {
  const spoken = segments.toSorted(byStart);
  return turns
    .filter(({ unsure }) => unsure)
    .flatMap((turn) => {
      const own = spoken.filter((one) => one.speaker === turn.speaker && overlap(one, turn) > 0);
      const sentences = own.filter(({ words }) => words.some((word) => holds(turn, word)));
      return sentences.length ? [{ ...turn, sentences }] : [];
    });
}

/**
 * The other speakers, those who talk nearest to a turn first.
 * @param {Result} result @param {UnsureTurn} turn
 */
function candidatesFor({ segments }, turn) {
  /** @type {Map<string, number>} */
  const distances = new Map();
  for (const one of segments) {
    if (!one.speaker || one.speaker === turn.speaker || !sameChannel(one, turn.sentences[0])) continue;
    distances.set(one.speaker, Math.min(-overlap(one, turn), distances.get(one.speaker) ?? Infinity));
  }
  const nearest = [...distances.keys()].sort((one, other) => distances.get(one) - distances.get(other));
  return nearest.slice(0, MOST_CANDIDATES);
}

/**
 * Give an unsure turn to `speaker`. Its own speaker confirms it.
 * @param {Store} store @param {UnsureTurn} turn @param {string} speaker
 */
function assignTurn(store, turn, speaker) {
  store.apply(speakerRecords(store.result, turn.sentences, speaker));
  notify(speaker === turn.speaker ? `Confirmed ${speaker}` : `Gave the turn to ${speaker}`);
}

/**
 * The question that stands above an unsure turn, with a button for each answer.
 * @param {Store} store @param {UnsureTurn} turn
 */
function unsureQuestion(store, turn) {
  const others = candidatesFor(store.result, turn).map((name, number) => {
    const button = speakerButton(store, name, () => assignTurn(store, turn, name));
    return Object.assign(button, { title: `Give this turn to ${name} (${number + 1})` });
  });
  const ask = () => askAboutSpeaker(store, turn.speaker, store.segments.indexOf(turn.sentences[0]), turn.sentences);
  return element(
    "div",
    { className: "question", role: "group", ariaLabel: `Unsure speaker at ${clock(turn.start)}` },
    element("span", {}, "Is this ", element("bdi", {}, turn.speaker), "?"),
    element(
      "button",
      { className: "confirm", title: "Confirm (Y)", onclick: () => assignTurn(store, turn, turn.speaker) },
      "Yes",
    ),
    ...others,
    element("button", { onclick: ask }, "Someone else…"),
  );
}

/** @param {Store} store @param {string} name @param {() => unknown} onclick */
function speakerButton(store, name, onclick) {
  const button = element("button", { type: "button", className: "voice", dir: "auto", onclick }, name);
  button.style.setProperty("--voice", store.colour(name));
  return button;
}

/**
 * The entries of those who still talk under a label, although the programme names them.
 * @param {Store} store
 */
function introductions(store) {
  const open = store.result.speakers?.filter(
    (one) => one.introduced_as && !one.named && one.introduced_as !== one.name,
  );
  return (open ?? []).filter(({ name }) => store.talk.has(name));
}

/** @param {Store} store @param {Speaker[]} entries */
function acceptIntroductions(store, entries) {
  store.apply(entries.map(({ name, introduced_as }) => nameRecord(store.result, name, introduced_as)));
}

/**
 * The name that the programme gives a speaker, the sentence that gives it, and a button that accepts it.
 * @param {Store} store @param {Speaker} entry
 */
function introductionOffer(store, entry) {
  const { introduced_as: name, introduction } = entry;
  const accept = () => {
    $("speaker-dialog").close();
    acceptIntroductions(store, [entry]);
    focusView();
  };
  const play = () => player.seek(introduction.start, { play: true, until: introduction.end });
  const quote =
    introduction &&
    element(
      "button",
      { type: "button", className: "bare quote", title: "Play this sentence", onclick: play },
      element("q", { dir: "auto" }, introduction.text),
      " ",
      element("time", {}, clock(introduction.start)),
    );
  const label = store.talk.has(name) ? "Merge with " : "Name as ";
  return element(
    "div",
    { className: "introduction" },
    quote,
    element("button", { type: "button", className: "accept", onclick: accept }, label, element("bdi", {}, name)),
  );
}

/**
 * Rename or merge `speaker`, or give the sentence at `index`, if there is one, to someone else. `wholeTurn` goes with
 * it.
 * @param {Store} store @param {string} speaker @param {number} [index] @param {Sentence[]} [wholeTurn]
 */
function askAboutSpeaker(store, speaker, index, wholeTurn) {
  /** @param {Correction[]} records */
  const finish = (records) => {
    $("speaker-dialog").close();
    store.apply(records);
    focusView();
  };
  /** @param {HTMLFormElement} form @param {HTMLInputElement} input @param {(name: string) => void} act */
  const submits = (form, input, act) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      const name = input.value.trim();
      if (name && name !== speaker) act(name);
      else $("speaker-dialog").close();
    };
  };
  const others = [...store.talk.keys()].filter((name) => name !== speaker);
  /** @param {(name: string) => void} act */
  const choices = (act) => others.map((name) => speakerButton(store, name, () => act(name)));
  /** @param {string} name */
  const rename = (name) => finish([nameRecord(store.result, speaker, name)]);
  const offers = introductions(store).filter(({ name }) => name === speaker);
  $("speaker-title").textContent = speaker ?? "No speaker yet";
  $("offer").replaceChildren(...offers.map((entry) => introductionOffer(store, entry)));
  $("rename-form").hidden = !speaker;
  $("new-name").value = speaker ?? "";
  $("merging").hidden = !others.length;
  $("same-people").replaceChildren(...choices(rename));
  submits($("rename-form"), $("new-name"), rename);

  $("assign-form").hidden = index === undefined;
  if (index !== undefined) {
    const later = store.segments.slice(index).filter((one) => sameChannel(one, store.segments[index]));
    const change = later.findIndex((one) => one.speaker !== speaker);
    const turn = wholeTurn ?? (change < 0 ? later : later.slice(0, change));
    /** @param {string} name */
    const reassign = (name) => finish(speakerRecords(store.result, $("whole-turn").checked ? turn : [turn[0]], name));
    $("assign-form").reset();
    $("whole-turn").checked = Boolean(wholeTurn);
    $("quoted").textContent = textOf(store.segments[index].words);
    $("others").replaceChildren(...choices(reassign));
    $("turn-choice").hidden = turn.length === 1;
    $("turn-length").textContent = `And the rest of this turn (${counted(turn.length - 1, "more sentence")})`;
    submits($("assign-form"), $("other-name"), reassign);
  }
  $("speaker-dialog").showModal();
  $(wholeTurn ? "other-name" : "new-name").select();
}
