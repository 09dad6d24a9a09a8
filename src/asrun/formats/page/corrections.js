// The result as it looks with a correction record applied. Python applies the records for good, and times the words.
// Nothing here changes its input, so a sentence that stays is the same object.

/**
 * Pieces of text as words that share a span by their lengths.
 * @param {string[]} pieces @param {Span} span
 */
function spread(pieces, { start, end }) {
  const total = pieces.join("").length;
  let done = 0;
  const reached = () => toMilliseconds(start + ((end - start) * done) / total);
  return pieces.map((word) => {
    const from = reached();
    done += word.length;
    return { start: from, end: reached(), word, probability: 1 };
  });
}

/**
 * Words to play and mark: those at either end that did not change keep their places, and the others lie between.
 * @param {string[]} tokens @param {Word[]} old @param {Span} span
 */
function roughWords(tokens, old, span) {
  const [head, tail] = sharedEnds(
    tokens,
    old.map(({ word }) => word),
  );
  const [before, after] = [old.slice(0, head), old.slice(old.length - tail)];
  const [pieces, replaced] = [tokens.slice(head, tokens.length - tail), old.slice(head, old.length - tail)];
  const between =
    pieces.length === replaced.length
      ? replaced.map((word, i) => (word.word === pieces[i] ? word : { ...word, probability: 1 }))
      : spread(pieces, { start: before.at(-1)?.end ?? span.start, end: after[0]?.start ?? span.end });
  const words = [...before, ...between, ...after].map((word, i) => ({
    ...word,
    word: tokens[i],
    said: /** @type {string} */ (undefined),
  }));
  return words.every((word) => span.start <= word.start && word.end <= span.end) ? words : spread(tokens, span);
}

/**
 * A segment of the file as a sentence to show. Its text may have been corrected by hand. `entry` is what Save writes
 * back.
 * @param {Segment} entry @returns {Sentence}
 */
function asSentence(entry) {
  const { text = textOf(entry.words ?? []), words = [], check, ...fields } = entry;
  const wordsHold = text.trim() === textOf(words) || (words.length && checksum(text) === check);
  return { ...fields, entry, words: wordsHold ? words : roughWords(tokensOf(text.trim()), words, entry) };
}

/** @param {ResultFile} file @returns {Result} */
const withSentences = (file) => ({ ...file, segments: file.segments?.map(asSentence) });

/**
 * The sentences that a record is about: the one with its very times, or else those with a word inside it.
 * @param {Sentence[]} sentences @param {Span} anchor
 */
function sentencesAt(sentences, anchor) {
  const near = sentences.filter(
    (one) => one.start <= anchor.end && anchor.start <= one.end && sameChannel(one, anchor),
  );
  const exact = near.find((one) => hasTimesOf(one, anchor));
  return exact ? [exact] : near.filter((one) => one.words.some((word) => holds(anchor, word)));
}

/** @param {Correction} record */
const newSpanOf = (record) => ({ start: record.new_start ?? record.start, end: record.new_end ?? record.end });

/**
 * A sentence cut into the words before, inside and after a span. After a new transcription, a record may cover only
 * part.
 * @param {Sentence} sentence @param {Span} span @returns {{ before: Sentence[], inside: Sentence, after: Sentence[] }}
 */
function cutBy(sentence, span) {
  const { words } = sentence;
  const [first, stop] = [
    words.findIndex((word) => holds(span, word)),
    words.findLastIndex((word) => holds(span, word)) + 1,
  ];
  if (hasTimesOf(sentence, span) || stop - first === words.length) return { before: [], inside: sentence, after: [] };
  /** @param {Word[]} own @param {Segment} [entry] */
  const part = (own, entry) => ({
    ...sentence,
    start: own[0].start,
    end: own.at(-1).end,
    words: own,
    entry,
    edited: true,
  });
  return {
    before: first ? [part(words.slice(0, first), sentence.entry)] : [],
    inside: part(words.slice(first, stop), first ? undefined : sentence.entry),
    after: stop < words.length ? [part(words.slice(stop))] : [],
  };
}

/** @param {Result} result @param {Correction} record @returns {Result} */
function withText(result, record) {
  const old = sentencesAt(result.segments, record);
  const cuts = old.map((sentence) => cutBy(sentence, record));
  const span = newSpanOf(record);
  const lines = linesOf(record.text).map(tokensOf);
  const placed = roughWords(
    lines.flat(),
    cuts.flatMap(({ inside }) => inside.words),
    span,
  );
  /** @type {Partial<Sentence>} */
  const model = cuts[0]?.inside ?? { channel: record.channel, speaker: record.speaker };
  const parts = lines.map((line, number) => {
    const own = placed.splice(0, line.length);
    const [start, end] = [number ? own[0].start : span.start, placed.length ? own.at(-1).end : span.end];
    return { ...model, start, end, words: own, entry: number ? undefined : model.entry, edited: true };
  });
  const segments =
    old.length === 1
      ? result.segments.toSpliced(result.segments.indexOf(old[0]), 1)
      : result.segments.filter((one) => !old.includes(one));
  const place = old.length ? result.segments.indexOf(old[0]) : placeFor(segments, { ...record, ...span });
  segments.splice(place, 0, ...cuts.flatMap(({ before }) => before), ...parts, ...cuts.flatMap(({ after }) => after));
  if (!result.turns || !model.speaker || (parts.length && old.length && !("new_start" in record)))
    return { ...result, segments };
  const turns = withoutSpeech(result.turns, model.speaker, record, segments);
  const { unsure } = result.turns.find((turn) => turn.speaker === model.speaker && holds(turn, record)) ?? {};
  return {
    ...result,
    segments,
    turns: parts.length ? joinedTurns([...turns, { ...span, speaker: model.speaker, unsure }]) : turns,
  };
}

/**
 * Where a new sentence goes in the list: beside its neighbours on the same channel.
 * @param {Sentence[]} sentences @param {Span} span
 */
function placeFor(sentences, span) {
  const previous = sentences.findLastIndex((one) => one.start <= span.start && sameChannel(one, span));
  return previous < 0
    ? Math.max(
        sentences.findIndex((one) => sameChannel(one, span)),
        0,
      )
    : previous + 1;
}

/** @param {Result} result @param {Correction} record @returns {Result} */
function withSpeaker(result, record) {
  const [{ start, end, speaker }, old] = [record, sentencesAt(result.segments, record)];
  if (old.every((one) => one.speaker === speaker)) {
    /** @param {Turn} turn */
    const confirmed = (turn) =>
      turn.speaker === speaker && overlap(turn, record) > 0 ? { ...turn, unsure: undefined } : turn;
    return { ...result, turns: result.turns?.map(confirmed) };
  }
  const segments = result.segments.flatMap((sentence) => {
    if (!old.includes(sentence)) return sentence;
    const { before, inside, after } = cutBy(sentence, record);
    return [...before, { ...inside, speaker, edited: true }, ...after];
  });
  /** @param {Turn[]} turns @param {string} former */
  const cut = (turns, former) => withoutSpeech(turns, former, record, segments);
  const others = result.turns && [...new Set(old.map((one) => one.speaker))].reduce(cut, result.turns);
  return { ...result, segments, turns: others && joinedTurns([...others, { start, end, speaker }]) };
}

/** @param {Result} result @param {Correction} record @returns {Result} */
function withName(result, { was, name }) {
  /**
   * @template {Turn} T
   * @param {T[]} items
   */
  const renamed = (items) => items?.map((item) => (item.speaker === was ? { ...item, speaker: name } : item));
  const [old, merged] = [was, name].map((label) => result.speakers?.find((entry) => entry.name === label));
  // Two labels that are merged keep whichever introduction there is, and are still a label.
  const entry = merged ? { ...old, ...merged, anchor: merged.anchor || old?.anchor } : { ...old, name, named: true };
  return {
    ...result,
    segments: renamed(result.segments),
    turns: result.turns && joinedTurns(renamed(result.turns)),
    speakers: result.speakers && [...result.speakers.filter((one) => one !== old && one !== merged), entry],
  };
}

/** @type {Record<TitledKind, "stories" | "music">} */
const TITLED = { story: "stories", music: "music" };

/** @param {Result} result @param {Correction} record @returns {Result} */
function withTitle(result, record) {
  const list = TITLED[record.of];
  return {
    ...result,
    [list]: result[list].map((one) => (hasTimesOf(one, record) ? { ...one, title: record.title } : one)),
  };
}

/**
 * A record with the times and label that its subject has in this result, or undefined if that is gone. An export may
 * have retimed a sentence since the record was made, and a new transcription may have changed anything.
 * @param {Result} result @param {Correction} record @returns {Correction | undefined}
 */
function located(result, { old_text, ...record }) {
  if (record.kind === "title") {
    const spans = (result[TITLED[record.of]] ?? []).filter(
      (one) => 2 * overlap(one, record) >= Math.min(lengthOf(one), lengthOf(record)),
    );
    const found = longest(
      spans,
      (one) => 1 / (1 + Math.abs(one.start - record.start) + Math.abs(one.end - record.end)),
    );
    return found && { ...record, start: found.start, end: found.end };
  }
  if (record.kind === "name") {
    const talk = (result.turns ?? result.segments ?? []).filter((one) => one.speaker);
    // Where two talk at once, the label decides.
    const turn = longest(talk, (one) => overlap(one, record) * (one.speaker === record.was ? 2 : 1));
    const was = turn?.speaker ?? (lengthOf(record) ? undefined : record.was);
    return was && { ...record, was };
  }
  if (!result.segments) return undefined;
  if (record.kind === "cue") return { ...record, old_text };
  const near = sentencesAt(result.segments, record);
  const same =
    old_text &&
    near.find(
      (one) => textOf(one.words) === old_text && 2 * overlap(one, record) >= Math.min(lengthOf(one), lengthOf(record)),
    );
  if (same) return { ...record, start: same.start, end: same.end };
  return record.kind === "text" || near.length ? record : undefined;
}

/**
 * Records that move corrected sentences out of a new one's way: an export may have stretched them into its gap.
 * @param {Result} result @param {Correction} record
 */
function makingRoom(result, record) {
  if (record.kind !== "text" || record.old_text !== undefined) return [];
  /** @param {Sentence} sentence */
  const isCorrected = (sentence) =>
    sentence.edited || result.corrections?.some((one) => one.kind === "text" && holds(newSpanOf(one), sentence));
  return sentencesAt(result.segments ?? [], record)
    .filter(isCorrected)
    .flatMap((sentence, number) => {
      const rest = longest(
        [
          { start: sentence.start, end: record.start },
          { start: record.end, end: sentence.end },
        ],
        lengthOf,
      );
      return rest ? [{ ...textRecord(sentence, textOf(sentence.words), rest), id: `${record.id}-${number}` }] : [];
    });
}

/**
 * The result with these records applied, and the records as they fit it. One that does not is marked `unapplied`.
 * @param {Result} result @param {Correction[]} records @returns {{ result: Result, records: Correction[] }}
 */
function withRecords(result, records) {
  const fitted = [];
  for (const next of records) {
    for (const record of [...makingRoom(result, next), next]) {
      const own = located(result, record);
      if (own && own.kind !== "cue")
        result = { text: withText, speaker: withSpeaker, name: withName, title: withTitle }[own.kind](result, own);
      fitted.push(
        own ?? { ...record, old_text: undefined, unapplied: "what it corrects is not in this transcription" },
      );
    }
  }
  return { result, records: fitted };
}

/**
 * The turns without `span` of `speaker`'s. What is left of a turn stays only if they still say something in it.
 * @param {Turn[]} turns @param {string} speaker @param {Span} span @param {Sentence[]} sentences
 */
function withoutSpeech(turns, speaker, span, sentences) {
  return turns.flatMap((turn) => {
    if (turn.speaker !== speaker || overlap(turn, span) <= 0) return [turn];
    return [
      { ...turn, end: span.start },
      { ...turn, start: span.end },
    ].filter((rest) => sentences.some((one) => one.speaker === speaker && holds(rest, one)));
  });
}

/**
 * Turns in order, with those of one speaker that touch made one, unless only one of them is unsure.
 * @param {Turn[]} turns
 */
function joinedTurns(turns) {
  /** @type {Turn[]} */
  const joined = [];
  /** @type {Map<string, Turn>} */
  const latest = new Map();
  for (const turn of turns.toSorted(byStart)) {
    const last = latest.get(turn.speaker);
    if (last && turn.start <= last.end && (turn.end <= last.end || !last.unsure === !turn.unsure)) {
      last.end = Math.max(last.end, turn.end);
    } else {
      joined.push({ ...turn, start: Math.max(turn.start, last?.end ?? 0) });
      latest.set(turn.speaker, joined.at(-1));
    }
  }
  return joined.sort(byStart);
}

/**
 * What is left of a stretch of speech without words, less the sentences typed in it and the scraps that they leave.
 * @param {Span} span @param {Sentence[]} sentences
 */
function stillWordless(span, sentences) {
  const typed = sentences.filter((one) => one.edited && overlap(one, span) > 0).sort(byStart);
  if (!typed.length) return [span];
  const starts = [span.start, ...typed.map(({ end }) => end)];
  const rests = starts.map((start, i) => ({ start, end: typed[i]?.start ?? span.end }));
  return rests.filter((rest) => lengthOf(rest) >= Math.min(2, lengthOf(span) / 2));
}

/**
 * Seconds for each speaker who says something, in the order in which they first talk.
 * @param {Result} result @returns {Map<string, number>}
 */
function talkTimes({ turns, segments }) {
  const [times, speaking] = [new Map(), segments && new Set(segments.map((one) => one.speaker))];
  for (const { speaker, start, end } of turns ?? segments ?? []) {
    if (speaker && (!speaking || speaking.has(speaker))) times.set(speaker, (times.get(speaker) ?? 0) + end - start);
  }
  return times;
}

/**
 * The file that Save downloads: the new records, and corrected plain values for other readers. No word is retimed.
 * @param {Result} result @param {Correction[]} records
 */
function savedDocument(result, records) {
  if (!records.length) return { ...result, segments: result.segments?.map(({ entry }) => entry) };
  const segments = result.segments?.map(({ id: oldId, entry, edited, words, ...fields }, id) => {
    const text = edited || !entry ? textOf(words) : entry.text;
    return { id, ...fields, text, check: entry?.check, words: entry?.words };
  });
  const speakers =
    result.speakers &&
    [...talkTimes(result)].map(([name, time]) => {
      const entry = result.speakers.find((one) => one.name === name) ?? { name, anchor: false, named: true };
      return { ...entry, talk_time: toMilliseconds(time) };
    });
  const text = result.segments && textOf(result.segments.flatMap((one) => one.words));
  const corrections = [
    ...(result.corrections ?? []),
    ...records.map((record) => (record.unapplied ? record : { ...record, old_text: undefined, pending: true })),
  ];
  return { ...result, text, segments, speakers, corrections };
}
