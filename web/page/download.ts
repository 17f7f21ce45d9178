// A file of the tab's own origin, fetched again with the tab's cookies: a picture, or the PDF that the tab shows.

/** In Base64. */
export async function download(address: string, most: number): Promise<string> {
  const response = await fetch(address, { cache: "force-cache", mode: "same-origin" });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  if (Number(response.headers.get("content-length")) > most) throw new RangeError("tabreel: too large");
  const file = await response.blob();
  if (file.size > most) throw new RangeError("tabreel: too large");
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*?base64,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
