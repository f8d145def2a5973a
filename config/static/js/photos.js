// A phone's photo takes long to send and to show, and says where it was taken. So a smaller copy is attached instead.
// Whatever a browser cannot shrink, or has not shrunk by the time the form is sent, goes as it is.

const LONGEST_SIDE = 2560;
const SMALL_ENOUGH = 1_000_000;

async function shrunk(file) {
  if (!file.type.startsWith("image/") || file.size <= SMALL_ENOUGH) return file;
  try {
    const picture = await createImageBitmap(file);
    const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
    const canvas = new OffscreenCanvas(Math.round(picture.width * scale), Math.round(picture.height * scale));
    const context = canvas.getContext("2d");
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(picture, 0, 0, canvas.width, canvas.height);
    const copy = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
    return copy.size < file.size ? new File([copy], file.name, { type: copy.type }) : file;
  } catch {
    return file;
  }
}

document.addEventListener("change", async ({ target }) => {
  if (!target.matches("input[type=file][name=attachments]")) return;
  const chosen = [...target.files];
  const smaller = new DataTransfer();
  for (const file of chosen) smaller.items.add(await shrunk(file));
  const isStillChosen = target.files.length === chosen.length && chosen.every((file, index) => target.files[index] === file);
  if (isStillChosen) target.files = smaller.files;
});
