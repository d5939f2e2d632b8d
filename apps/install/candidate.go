// Package install puts an app of the owner's on a node. It stages the files through an operator's
// SSH login, and then uses the node's RPC.
package install

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/manifest"
	"archipelago-terminal/internal/files/tree"
)

// Candidate is an app as it will be staged.
type Candidate struct {
	Manifest *manifest.Manifest
	Image    string
	// Replaces is the id of an earlier app that an install removes first, keeping its data.
	Replaces string

	files    tree.Tree       // Under app/, context/ and icon.
	programs map[string]bool // Those that may be run.
	icon     string          // Its name among the dashboard's icons.
}

// Prepare judges a bundle of source. It trusts nothing in it, since a session wrote it and root will unpack it.
func Prepare(bundle []byte) (*Candidate, error) {
	source, programs, err := unpack(bundle)
	if err != nil {
		return nil, err
	}
	m := manifest.Read(source[manifest.File], "")
	if failures := m.Failures(); len(failures) > 0 {
		return nil, wire.Errorf(wire.Failed, "The manifest fails its check at line %d: "+
			"%s `archy app check` lists all there is to mend.", failures[0].Line, failures[0].Message)
	} else if err := manifest.CheckOwnID(m.ID); err != nil {
		return nil, err
	}
	c := &Candidate{Manifest: m, Image: m.Image(), files: tree.Tree{}, programs: map[string]bool{}}
	if err := c.takeContext(source, programs); err != nil {
		return nil, err
	}
	ownIcon := regexp.MustCompile(`^/assets/img/app-icons/` + m.ID + `\.(svg|png|webp)$`)
	if icon := path.Base(m.Icon()); ownIcon.MatchString(m.Icon()) {
		if picture, found := source["icon"+path.Ext(icon)]; found && path.Ext(icon) == ".svg" && !inertSVG(picture) {
			return nil, wire.Errorf(wire.Invalid,
				"icon.svg holds more than shapes, and the dashboard would serve it as its own. "+
					"Keep to paths, shapes and gradients.")
		} else if found {
			c.icon, c.files["icon"] = icon, picture
		}
	}
	c.files["app/"+manifest.File], err = m.Staged("/opt/archipelago/docker/"+m.ID, c.Image)
	return c, err
}

func unpack(bundle []byte) (files tree.Tree, programs map[string]bool, _ error) {
	files, programs = tree.Tree{}, map[string]bool{}
	for archive := tar.NewReader(bytes.NewReader(bundle)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, programs, nil
		} else if err == nil &&
			(header.Typeflag != tar.TypeReg || !fs.ValidPath(header.Name) || header.Size > int64(len(bundle))) {
			err = fmt.Errorf("%q is not a plain file inside the app", header.Name)
		} else if err == nil {
			programs[header.Name] = header.Mode&0o100 != 0
			files[header.Name], err = io.ReadAll(archive)
		}
		if err != nil {
			return nil, nil, wire.Errorf(wire.Invalid, "The app's source cannot be sent: %v.", err)
		}
	}
}

func (c *Candidate) takeContext(source tree.Tree, programs map[string]bool) error {
	context, dockerfile := c.Manifest.Build()
	if context == "" {
		return nil
	} else if path.IsAbs(context) {
		context = "." // It names the place on a node.
	}
	for name, contents := range source {
		if inside, found := strings.CutPrefix(name, strings.TrimPrefix(path.Clean(context)+"/", "./")); found {
			c.files["context/"+inside], c.programs["context/"+inside] = contents, programs[name]
		}
	}
	if _, found := c.files[path.Join("context", dockerfile)]; !found {
		return wire.Errorf(wire.NotFound, "The build context has no %q, or Git ignores it. "+
			"Correct `container.build`.", dockerfile)
	}
	// With the digest in its tag, changed source is never mistaken for an image that the node has
	// already built. The files' modes and the manifest's build arguments change the image too.
	if !strings.Contains(path.Base(c.Image), ":") {
		c.Image += ":0"
	}
	inputs := tree.Tree{"context": c.archive(), "manifest": source[manifest.File]}
	c.Image += "-" + inputs.Digest()
	return nil
}

func (c *Candidate) names() names {
	return names{id: c.Manifest.ID, listed: c.Manifest.ListedID()}
}

func (c *Candidate) archive() []byte { return c.files.Tar(c.programs) }
