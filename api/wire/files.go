package wire

import "time"

// EntryKind is what a name in a folder stands for. A link has the kind of what it leads to.
type EntryKind string

// The kinds of entry.
const (
	FileEntry   EntryKind = "file"
	FolderEntry EntryKind = "folder"
	OtherEntry  EntryKind = "other" // It cannot be opened, and its Problem says why.
)

// File is a file or a folder of a session's workspace, or an attachment.
type File struct {
	Path     string    `json:"path"` // From the workspace. An attachment's is absolute.
	Name     string    `json:"name"` // Ready to draw: characters that would not be seen are spelled out.
	Kind     EntryKind `json:"kind"`
	Size     int64     `json:"size"` // A file's, in bytes.
	Modified time.Time `json:"modified,omitzero"`
	Problem  string    `json:"problem,omitempty"`
}

// MaxFilesPage bounds the entries of one page of a folder.
const MaxFilesPage = 1000

// FilesRequest asks for a page of a folder.
type FilesRequest struct {
	Session string `json:"session"`
	Path    string `json:"path"`   // By default the workspace itself.
	Search  string `json:"search"` // Only names that hold this, in any case.
	From    int    `json:"from"`   // How many entries to skip.
}

// FileList is a page of a folder: its folders and then its files, each by name.
type FileList struct {
	Path  string `json:"path"` // From the workspace, which is itself "".
	Files []File `json:"files"`
	Total int    `json:"total"` // On all pages.
}

// FileView is a file ready to draw. It has Lines, Blocks or Image, or else only a Note.
type FileView struct {
	File   File    `json:"file"`
	Lines  []Line  `json:"lines,omitempty"`  // Text, in its language's colours.
	Blocks []Block `json:"blocks,omitempty"` // Markdown, which has Lines too.
	Image  []byte  `json:"image,omitempty"`  // PNG or JPEG, shrunk if it is large.
	Width  int     `json:"width,omitempty"`  // The original image's, in pixels.
	Height int     `json:"height,omitempty"`
	Note   string  `json:"note,omitempty"` // Why some or all of the file is not shown.
}

// Upload says where a stream of bytes is to be stored.
type Upload struct {
	Session string `json:"session"`
	Path    string `json:"path"`    // In a folder that exists. For an attachment, only a name.
	Replace bool   `json:"replace"` // Without it, a file of that name is a Conflict.
	// Size, if it is not 0, lets a file with no room be refused at once. Exactly so many bytes must then follow.
	Size int64 `json:"size"`
	// Attachment keeps the file outside the workspace, for a prompt.
	Attachment bool `json:"attachment"`
}

// Uploaded is the line of JSON that ends an upload. It has one of its fields.
type Uploaded struct {
	File  *File  `json:"file,omitempty"`
	Error *Error `json:"error,omitempty"`
}
