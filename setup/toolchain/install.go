package toolchain

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"
)

// Offer says what installing a profile would fetch.
func Offer(profile catalog.Toolchain) string {
	offer := strings.NewReplacer("conda:", "", "@", " ").Replace(strings.Join(profile.Tools, ", "))
	source := "through mise"
	if strings.HasPrefix(profile.Tools[0], "conda:") {
		source = "from conda-forge"
	}
	offer += " " + source
	if profile.Megabytes > 0 {
		offer += fmt.Sprintf(", %d MB on disk", profile.Megabytes)
	}
	return offer
}

// Install fetches a profile's tools, and makes them the default only once they have run its sample.
func (m Mise) Install(ctx context.Context, profile catalog.Toolchain, report func(wire.Progress)) error {
	if err := m.fetch(ctx, profile, report); err != nil {
		return err
	}
	report(wire.Progress{What: "Building a small program with " + profile.Title})
	if err := m.Prove(ctx, profile, Installed{}); err != nil {
		return err
	}
	text := "# Written by `archy dev setup`. Your config.toml and a project's own versions come first.\n[tools]\n"
	for _, tool := range profile.Tools {
		name, version := split(tool)
		text += fmt.Sprintf("%q = %q\n", name, version)
	}
	text += "\n[settings]\nidiomatic_version_file_enable_tools = [\"node\", \"python\", \"ruby\", \"rust\"]\n"
	file := m.configFile(profile.Name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	if err := renameio.WriteFile(file, []byte(text), 0o644, renameio.WithTempDir(filepath.Dir(file))); err != nil {
		return err
	}
	_, err := child.Output(m.command(ctx, "reshim"))
	return err
}

func (m Mise) fetch(ctx context.Context, profile catalog.Toolchain, report func(wire.Progress)) error {
	cmd := m.command(ctx, append([]string{"install", "--"}, profile.Tools...)...)
	output, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	report(wire.Progress{What: "Installing " + profile.Title, Source: Offer(profile)})
	var reason string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		line := lines.Text()
		if _, failure, failed := strings.Cut(line, "ERROR "); failed {
			reason = cmp.Or(reason, failure)
		} else if words := strings.Fields(line); strings.HasPrefix(line, "  ") && len(words) > 1 {
			// A tool, and what mise is doing to it.
			report(wire.Progress{What: profile.Title + ": " + strings.Join(words[1:], " "), Source: Offer(profile)})
		}
	}
	if err := cmd.Wait(); err != nil {
		cause := child.LastLine(cmp.Or(reason, err.Error()))
		return wire.Errorf(wire.Failed, "mise could not install %s: %s. "+
			"Check the network and the disk, and try again.", profile.Title, cause)
	}
	return nil
}
