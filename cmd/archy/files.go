package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/files/transfer"
)

// standardStream stands for standard input or output, in the place of a file.
const standardStream = "-"

func (a *app) fileCommand() *cobra.Command {
	return group("file", "List, fetch and send the files of a session's workspace",
		a.listFilesCommand(), a.getFileCommand(), a.putFileCommand())
}

func (a *app) listFilesCommand() *cobra.Command {
	var request wire.FilesRequest
	cmd := &cobra.Command{
		Use: "list SESSION [FOLDER]", Aliases: []string{"ls"},
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: a.completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Session = args[0]
			request.Path = argumentOr(args, 1, "")
			all, err := a.allFiles(cmd.Context(), request)
			if err != nil {
				return err
			}
			return a.print(all, describeFiles(all))
		},
	}
	cmd.Flags().StringVar(&request.Search, "search", "", "only names that hold this")
	return cmd
}

func argumentOr(args []string, index int, absent string) string {
	if index < len(args) {
		return args[index]
	}
	return absent
}

func (a *app) allFiles(ctx context.Context, request wire.FilesRequest) ([]wire.File, error) {
	all := []wire.File{}
	for {
		request.From = len(all)
		page, err := a.client.Files(ctx, request)
		if err != nil {
			return nil, err
		}
		all = append(all, page.Files...)
		if len(all) >= page.Total {
			return all, nil
		}
	}
}

func describeFiles(files []wire.File) string {
	if len(files) == 0 {
		return "No files."
	}
	rows := [][]string{{"NAME", "SIZE", "CHANGED"}}
	for _, file := range files {
		switch file.Kind {
		case wire.FolderEntry:
			rows = append(rows, []string{file.Name + "/", unknown, words.Ago(file.Modified, time.Now())})
		case wire.FileEntry:
			rows = append(
				rows,
				[]string{file.Name, words.Bytes(uint64(file.Size)), words.Ago(file.Modified, time.Now())},
			)
		default:
			rows = append(rows, []string{file.Name, unknown, file.Problem})
		}
	}
	return table(rows)
}

func (a *app) getFileCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use: "get SESSION PATH [DESTINATION]", Args: cobra.RangeArgs(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.getFile(cmd.Context(), args[0], args[1], argumentOr(args, 2, "."), replace)
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "take the place of a file that is there")
	return cmd
}

func (a *app) getFile(ctx context.Context, session, source, destination string, replace bool) error {
	if destination == standardStream {
		_, err := a.client.Download(ctx, session, source, os.Stdout, nil)
		return err
	}
	if info, err := os.Stat(destination); err == nil && info.IsDir() {
		destination = filepath.Join(destination, path.Base(source))
	}
	// Ctrl+C must not leave half a file.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var file wire.File
	err := transfer.Save(destination, replace, func(saved *os.File) (err error) {
		file, err = a.client.Download(ctx, session, source, saved, nil)
		return err
	})
	if errors.Is(err, fs.ErrExist) {
		return wire.Errorf(wire.Conflict, "%q is already there. Add --replace, or name another file.", destination)
	}
	if err != nil {
		return err
	}
	return a.print(file, "Saved "+plain(destination)+", "+words.Bytes(uint64(file.Size))+".")
}

func (a *app) putFileCommand() *cobra.Command {
	var request wire.Upload
	cmd := &cobra.Command{
		Use: "put SESSION FILE [PATH]", Args: cobra.RangeArgs(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Session = args[0]
			request.Path = argumentOr(args, 2, "")
			return a.putFile(cmd.Context(), request, args[1])
		},
	}
	cmd.Flags().BoolVar(&request.Replace, "replace", false, "take the place of a file that is there")
	cmd.Flags().BoolVar(&request.Attachment, "attachment", false, "keep it outside the workspace, for a prompt")
	return cmd
}

func (a *app) putFile(ctx context.Context, request wire.Upload, source string) error {
	intoFolder := a.isFolder(ctx, request)
	if source == standardStream && intoFolder {
		return wire.Errorf(wire.Invalid, "Standard input has no name. Give the file's path after the dash.")
	}
	if intoFolder {
		request.Path = path.Join(request.Path, filepath.Base(source))
	}
	contents := os.Stdin
	if source != standardStream {
		var err error
		contents, request.Size, err = transfer.Open(source)
		if err != nil {
			return err
		}
		defer contents.Close()
	}

	file, err := a.client.Upload(ctx, request, contents)
	if wire.KindOf(err) == wire.Conflict && !request.Replace {
		return wire.Errorf(wire.Conflict, "%v To replace a file, add --replace.", err)
	}
	if err != nil {
		return err
	}
	return a.print(file, "Stored "+plain(file.Path)+", "+words.Bytes(uint64(file.Size))+".")
}

// isFolder reports whether an upload's path leaves the file's own name to be added, as cp's may.
func (a *app) isFolder(ctx context.Context, request wire.Upload) bool {
	if request.Path == "" || strings.HasSuffix(request.Path, "/") {
		return true
	}
	if request.Attachment {
		return false
	}
	// No name holds a slash, so nothing is listed.
	_, err := a.client.Files(ctx, wire.FilesRequest{Session: request.Session, Path: request.Path, Search: "/"})
	return err == nil
}
