package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http/httputil"

	"archipelago-terminal/api/wire"
)

// transferBuffer is how much of an upload is in memory at once.
const transferBuffer = 256 << 10

// Files returns a page of a folder in a session's workspace.
func (c *Client) Files(ctx context.Context, request wire.FilesRequest) (wire.FileList, error) {
	if err := checkText(request.Path, request.Search); err != nil {
		return wire.FileList{}, err
	}
	return decode[wire.FileList](c.call(ctx, repeatable, "Files", encode(request)))
}

// ViewFile returns a file of a session's workspace, ready to draw.
func (c *Client) ViewFile(ctx context.Context, ref, path string) (wire.FileView, error) {
	return decode[wire.FileView](c.contents(ctx, "ViewFile", ref, path))
}

// Upload stores what contents gives, up to io.EOF. If contents fails or ctx ends first, nothing is stored.
func (c *Client) Upload(ctx context.Context, request wire.Upload, contents io.Reader) (wire.File, error) {
	if err := checkText(request.Path); err != nil {
		return wire.File{}, err
	}
	conn, _, err := c.stream(ctx, "Upload", encode(request))
	if err != nil {
		return wire.File{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	readErr := sendChunks(ctx, conn, contents)
	// The helper answers once it has stored the file or dropped it, even after it refused a write.
	_ = conn.CloseWrite()
	var answer wire.Uploaded
	answerErr := json.NewDecoder(conn).Decode(&answer)
	switch {
	case answer.File != nil:
		return *answer.File, nil
	case ctx.Err() != nil:
		return wire.File{}, ctx.Err()
	case readErr != nil:
		return wire.File{}, wire.Errorf(wire.Failed, "The file could not be read to its end (%v). "+
			"Nothing was stored.", readErr)
	case answerErr != nil || answer.Error == nil:
		return wire.File{}, wire.Errorf(wire.Unavailable, "The helper stopped during the upload. Try again.")
	}
	return wire.File{}, answer.Error
}

// sendChunks uses HTTP's chunked coding, whose last chunk tells the end from a cut. It returns only
// an error of contents, since the helper's answer explains a write that failed.
func sendChunks(ctx context.Context, conn io.Writer, contents io.Reader) error {
	chunks := httputil.NewChunkedWriter(conn)
	buffer := make([]byte, transferBuffer)
	for {
		n, readErr := contents.Read(buffer)
		// Whatever ended ctx may also have ended contents, as Ctrl+C does a pipe.
		if ctx.Err() != nil {
			return nil
		}
		if _, err := chunks.Write(buffer[:n]); err != nil {
			return nil
		}
		if errors.Is(readErr, io.EOF) {
			_ = chunks.Close()
			return nil
		}
		if readErr != nil {
			return readErr
		}
	}
}

// Download writes a file of a session's workspace to destination. If started is not nil, it is told
// of the file before the first byte is written. After an error, what was written is not the whole file.
func (c *Client) Download(
	ctx context.Context, ref, path string, destination io.Writer, started func(wire.File),
) (wire.File, error) {
	conn, reply, err := c.stream(ctx, "Download", ref, path)
	if err != nil {
		return wire.File{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	file, err := decode[wire.File](reply, nil)
	if err != nil {
		return file, err
	}
	if started != nil {
		started(file)
	}

	_, err = io.CopyN(destination, conn, file.Size)
	switch {
	case err == nil:
		return file, nil
	case ctx.Err() != nil:
		return file, ctx.Err()
	case errors.Is(err, io.EOF):
		return file, wire.Errorf(wire.Unavailable, "Only part of %s arrived: the file shrank, or the helper stopped. "+
			"Try again.", file.Name)
	}
	return file, wire.Errorf(wire.Failed, "%s could not be saved (%v).", file.Name, err)
}
