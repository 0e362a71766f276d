// Starts the page.

import { showBars } from "./bars.js";
import { drawBoard } from "./board.js";
import { sentence, tell, watchNotices } from "./dialogs.js";
import { keepWorkOnLeaving, keepWorkSoon } from "./drafts.js";
import { catchUpWith, start, watchFiles } from "./files.js";
import { watchKeys } from "./keys.js";
import { showPanel } from "./panel.js";
import { showPhotoForm, watchPhoto } from "./photo.js";
import { watchCorners } from "./photo-corners.js";
import { forgetOldPictures } from "./pictures.js";
import { watchBoard } from "./pressing.js";
import { askAgain } from "./scenario.js";
import { keepSightMapCurrent } from "./sight.js";
import { now, update, watchers } from "./state.js";
import { keepOverlayCurrent, startView } from "./view.js";

try {
  const disk = await start();
  startView();
  watchers.push(keepSightMapCurrent, keepOverlayCurrent, drawBoard, showBars, showPanel, showPhotoForm, keepWorkSoon);
  for (const watch of [watchBoard, watchKeys, watchFiles, watchCorners, watchPhoto, keepWorkOnLeaving]) watch();
  watchNotices();
  await askAgain();
  if (now.answer?.problems.some(({ kind }) => kind === "broken")) update({ tab: "text" });
  await catchUpWith(disk);
  forgetOldPictures().catch(() => {}); // a browser that keeps none has none to forget
} catch (error) {
  tell(sentence(error), { bad: true });
}
