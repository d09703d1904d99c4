// The linked recordings. One player serves them all: the whole talk, a speaker's track or a clip.
const player = $("#player audio, #player video");
const recordings = data.recordings.map((recording, number) => ({ ...saved.source.media[number], ...recording }));
const unplayable = new Set();
let loaded = null;

const playable = () => recordings.filter((recording) => !unplayable.has(recording.url));

function recordingFor(index) {
  const wholes = playable().filter((recording) => recording.utterance === null);
  const by = (speaker) => wholes.find((recording) => recording.speaker === speaker);
  const clip = playable().find((recording) => recording.utterance === index);
  if (clip || lines[index].start === null) return clip;
  return by(null) ?? by(saved.utterances[index].speaker) ?? wholes[0];
}

function load(recording) {
  if (recording.url !== loaded?.url) player.src = recording.url;
  loaded = recording;
  player.hidden = false;
}

function seek(index, { play = false } = {}) {
  const recording = recordingFor(index);
  if (!recording) return;
  const playing = !player.paused;
  load(recording);
  player.currentTime = recording.utterance === null ? lines[index].start : 0;
  // A pause or another seek interrupts this, which is no fault.
  if (play || playing) player.play().catch(() => {});
}

function showPlaying() {
  const started = (line) => line.start !== null && line.start <= player.currentTime;
  const index = loaded.utterance ?? lines.findLastIndex(started);
  $(".playing")?.classList.remove("playing");
  if (player.paused || !rows[index]) return;
  rows[index].classList.add("playing");
  moveCursor(index);
}

function showUnplayable() {
  unplayable.add(loaded.url);
  player.hidden = true;
  $("#no-recording").textContent = `Can't play ${loaded.name}: it has moved, or this browser lacks its format.`;
  $("#transcript").classList.toggle("playable", playable().length > 0);
}

if (player) {
  player.addEventListener("error", showUnplayable);
  player.addEventListener("loadedmetadata", () => ($("#no-recording").textContent = ""));
  player.addEventListener("timeupdate", showPlaying);
  $("#transcript").classList.add("playable");
  load(recordings.find((recording) => recording.speaker === null) ?? recordings[0]);
}
