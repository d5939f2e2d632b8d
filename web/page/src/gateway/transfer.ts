import { announceChange, Failure, offline, refusal, send, withQuery } from "./api";
import { token } from "./token";
import type { FileEntry } from "./types";

interface Destination {
  session: string;
  path: string;
  replace?: boolean;
  attachment?: boolean;
}

/** Sends a file, and reports the share of it that has gone. Only XMLHttpRequest can tell that. */
export function upload(file: Blob, to: Destination, progress: (share: number) => void, signal: AbortSignal) {
  const { session, ...query } = to;
  const shown = token.value;
  return new Promise<FileEntry>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", withQuery(`api/sessions/${session}/upload`, query));
    request.setRequestHeader("Authorization", `Bearer ${shown}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => progress(loaded / total);
    request.onloadend = () => {
      announceChange();
      if (request.status === 200) resolve(request.response);
      else if (request.response) reject(refusal(request.response, shown));
      else if (signal.aborted) reject(new Failure("Cancelled", "The upload was cancelled."));
      else reject(new Failure("Offline", "The upload was cut short. Try again."));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** Hands a file to the browser to save. A link cannot carry the token, so the bytes are fetched first. */
export async function download(session: string, file: FileEntry): Promise<void> {
  let contents: Blob;
  try {
    const response = await send(withQuery(`sessions/${session}/download`, { path: file.path }), {});
    contents = await response.blob();
  } catch (thrown) {
    throw thrown instanceof Failure ? thrown : offline();
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(contents);
  link.download = file.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Makes an address of the PNG or JPEG that the gateway sends in base64. */
export const pictureAddress = (base64: string) =>
  `data:image/${base64.startsWith("/9j/") ? "jpeg" : "png"};base64,${base64}`;
