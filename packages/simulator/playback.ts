export { Playback } from "#telephony";
