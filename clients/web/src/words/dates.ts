import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { language } from "../language/language";

/** "Dec 25, 7:30 PM" in the current language, optionally some time later. The year is shown if it is not this one. */
export function dateAndTime(time: Timestamp | undefined, laterByMs = 0): string {
  if (!time) return "";
  const date = new Date(timestampMs(time) + laterByMs);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleString(language.value, {
    year,
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}
