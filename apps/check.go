package apps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/design"
	"archipelago-terminal/internal/platform/loopback"

	"archipelago-terminal/internal/pattern"
)

const checkNote, checkLock = "check.json", "check.lock"

// stagesFor gives the stages that each value of --only runs.
var stagesFor = map[string][]string{
	"":         {"manifest", "build", "tests", "design"},
	"manifest": {"manifest"},
	"build":    {"build", "tests"},
	"design":   {"build", "design"},
}

type check struct {
	*Project
	report wire.AppCheck
	steps  recipe
	unfit  error // Why nothing more can be run.
}

// Check judges the app, and tells progress of each stage as it begins and ends.
// A check of the manifest alone writes nothing.
func (p *Project) Check(ctx context.Context, only string, progress func(wire.AppStage)) (wire.AppCheck, error) {
	stages, known := stagesFor[only]
	if !known {
		return wire.AppCheck{}, wire.Errorf(wire.Invalid, "%q is not a part of the check. "+
			"Use manifest, build or design.", only)
	}
	blank := wire.AppCheck{
		Only: only, At: time.Now(), Running: true, Findings: []wire.AppFinding{}, Screenshots: []string{},
	}
	c := &check{Project: p, report: blank}
	save := func() {}
	c.steps, c.unfit = p.recipe()
	if only != "manifest" && wire.KindOf(c.unfit) != wire.NotFound {
		release, err := p.beginCheck(ctx)
		if err != nil {
			return c.report, err
		}
		defer release()
		save = func() { _ = p.saveNote(checkNote, c.report) } // The caller gets the report all the same.
	}
	for i, name := range stages {
		c.report.Stages = append(c.report.Stages, wire.AppStage{Name: name})
		save()
		progress(c.report.Stages[i])
		c.report.Stages[i] = c.stage(ctx, name)
		if ctx.Err() != nil {
			return c.report, wire.Errorf(wire.Failed, "The check was interrupted.")
		}
		progress(c.report.Stages[i])
	}
	c.report.Running = false
	c.report.Passed = !slices.ContainsFunc(c.report.Stages, func(s wire.AppStage) bool {
		return s.Level == wire.Failure || s.Level == wire.NotChecked
	})
	save()
	return c.report, nil
}

func (p *Project) beginCheck(ctx context.Context) (release func(), _ error) {
	if err := p.makeOwn(); err != nil {
		return nil, err
	}
	// A reader holds the lock for an instant, to see whether it is free.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	lock := flock.New(p.own(checkLock))
	if locked, _ := lock.TryLockContext(ctx, 20*time.Millisecond); !locked {
		return nil, wire.Errorf(wire.Busy, "Another check of this app is running. Wait for it.")
	}
	return func() { lock.Close() }, nil
}

// LastCheck returns the check that is running or ran last, or nil.
func (p *Project) LastCheck(ctx context.Context) *wire.AppCheck {
	lock := flock.New(p.own(checkLock), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	over, _ := lock.TryRLock()
	last := readNote[wire.AppCheck](p, checkNote)
	if last != nil && last.Running && over && len(last.Stages) > 0 {
		stage := &last.Stages[len(last.Stages)-1]
		last.Running, stage.Level, stage.Detail = false, wire.NotChecked, "It was interrupted."
	}
	if last != nil && !last.Running {
		last.Outdated = p.ChangedSince(ctx, last.At)
	}
	return last
}

func (c *check) stage(ctx context.Context, name string) wire.AppStage {
	stage := wire.AppStage{Name: name, Level: wire.Passed}
	var found []wire.AppFinding
	err := c.unfit
	switch {
	case name == "manifest":
		found, err = c.Manifest.Findings, nil
	case err != nil:
	case name == "build":
		found, stage.Detail = c.packaging(), "The node builds the container itself."
		if err = c.build(ctx, c.steps, io.Discard); err != nil {
			c.unfit = wire.Errorf(wire.Conflict, "The app has not been built.")
		}
	case name == "tests" && len(c.steps.Commands.Test) == 0:
		err = wire.Errorf(wire.NotFound, "%s has no `test` under [commands].", wire.ProjectFile)
	case name == "tests":
		err = c.run(ctx, c.steps.Commands.Test, io.Discard)
	default:
		found, err = c.design(ctx)
		stage.Detail = fmt.Sprint(len(c.report.Screenshots), " screenshots.")
	}
	if failed, ok := errors.AsType[*commandFailure](err); ok {
		stage.Detail = ""
		found = append(found, wire.AppFinding{
			Level: wire.Failure, Field: name, Message: failed.what,
			Fix: "Mend what its output names.", Output: failed.output,
		})
	} else if err != nil {
		stage.Level, stage.Detail = wire.NotChecked, err.Error()
		c.report.Findings = append(c.report.Findings, wire.AppFinding{
			Level: wire.Failure, Field: name, Message: "This was not checked. " + err.Error(),
			Fix: "Check again once that is mended.",
		})
	}
	for _, f := range found {
		if stage.Level == wire.Passed || stage.Level == wire.Warning {
			stage.Level = f.Level
		}
	}
	c.report.Findings = append(c.report.Findings, found...)
	return stage
}

var unpinnedBase = pattern.New(`(?mi)^(FROM\s+|ARG\s+BASE=)(\S+:latest|[^\s:@$]*/[^\s:@$]*)(\s|$)`)

// packaging looks at what the node's own build will need.
func (c *check) packaging() (found []wire.AppFinding) {
	add := func(level wire.Level, message, fix string) {
		found = append(found, wire.AppFinding{Level: level, Field: "build", Message: message, Fix: fix})
	}
	if context, dockerfile := c.Manifest.Build(); context != "" {
		if filepath.IsAbs(context) {
			context = "."
		}
		if text, err := readAtMost(filepath.Join(c.Dir, context, dockerfile), maxNoteBytes); err != nil {
			message := fmt.Sprintf("The manifest builds from %q, which is missing.", dockerfile)
			add(wire.Failure, message, "Add it, or correct `container.build`.")
		} else if unpinnedBase().Match(text) {
			add(wire.Failure, "The container's base image is not pinned.", "Name a version in its FROM line.")
		}
	}
	icon := filepath.Join(c.Dir, "icon"+cmp.Or(filepath.Ext(c.Manifest.Icon()), ".svg"))
	if _, err := os.Stat(icon); err != nil || c.Manifest.Icon() == "" {
		add(wire.Warning, "The app has no icon.", "Put icon.svg beside the manifest, and name it in `metadata.icon`.")
	}
	return found
}

func (c *check) design(ctx context.Context) (found []wire.AppFinding, _ error) {
	folder := c.own("check")
	if err := os.RemoveAll(folder); err != nil {
		return nil, err
	}
	port, err := loopback.FreePort(0)
	if err != nil {
		return nil, err
	}
	app, err := c.serve(ctx, c.steps, port, filepath.Join(folder, "data"), io.Discard)
	if err != nil {
		return nil, err
	}
	defer app.stop()
	found, screenshots, err := design.Review(ctx, app.url, c.steps.Plan, folder)
	c.report.Screenshots = append(c.report.Screenshots, screenshots...)
	return found, err
}

// Screenshot returns one of the last check's pictures, by its path or name.
func (p *Project) Screenshot(name string) ([]byte, error) {
	picture, err := readAtMost(p.own("check", filepath.Base(name)), 32<<20)
	if err != nil {
		return nil, wire.Errorf(wire.NotFound, "That screenshot is gone. Check the app again.")
	}
	return picture, nil
}
