// Starts the page.

import { keepAdviceCurrent } from "./advice.js";
import { showBanners } from "./banners.js";
import { showBars } from "./bars.js";
import { drawBoard } from "./board.js";
import { forgetWhatHasGone, receiveBroadcast } from "./broadcast.js";
import { keepFieldsTrue, watchOutbox } from "./changes.js";
import { tell, watchNotices } from "./dialogs.js";
import { watchFiles } from "./files.js";
import { showHeader } from "./header.js";
import { watchKeys } from "./keys.js";
import { LINK_WORDS, link, startLink, until } from "./link.js";
import { showPanel } from "./panel.js";
import { showPhotoForm, watchPhoto } from "./photo.js";
import { watchCorners } from "./photo-corners.js";
import { forgetOldPhoto } from "./pictures.js";
import { watchBoard } from "./pressing.js";
import { guardSecondTap, watchTaps } from "./second-tap.js";
import { keepSightMapCurrent } from "./sight.js";
import { now, refresh, watchers, work } from "./state.js";
import { getStorage, keepWorkOnLeaving, keepWorkSoon, recall, recallWork } from "./storage.js";
import { keepScaleTold, startView } from "./view.js";
import { showWaiting } from "./waiting.js";

if (!Array.prototype.toSorted) {
  tell("This browser is too old for the table. It needs Chrome 111, Firefox 115 or Safari 16.2.", { bad: true });
  await until(() => false);
}
const excuse = () => now.live || tell(LINK_WORDS[now.link][1], { bad: true });
link.addEventListener("change", excuse);
startLink(receiveBroadcast);
await until(() => Boolean(now.live));
link.removeEventListener("change", excuse);

const { file, problems, revision } = now.live;
recallWork();
forgetWhatHasGone();
if (problems.some(({ kind }) => kind === "broken")) work.tab = "text";
tell(recall(getStorage("sessionStorage"), "skirmish word") ?? (revision || work.view ? "" : file.notes.join(" ")));
getStorage("sessionStorage")?.removeItem("skirmish word");

watchers.push(
  keepFieldsTrue,
  keepSightMapCurrent,
  keepAdviceCurrent,
  keepScaleTold,
  showHeader,
  showBanners,
  showBars,
  drawBoard,
);
watchers.push(showPanel, showPhotoForm, guardSecondTap, showWaiting, keepWorkSoon);
startView();
for (const watch of [watchBoard, watchKeys, watchFiles, watchCorners, watchPhoto, watchNotices, watchTaps]) watch();
watchOutbox();
keepWorkOnLeaving();
refresh();
forgetOldPhoto().catch(() => {}); // a browser that keeps none has none to forget
