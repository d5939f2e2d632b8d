package install

import (
	"context"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/manifest"
)

// Uninstall removes an app that was installed this way, and the files that were staged for it.
func (v *Visit) Uninstall(ctx context.Context, id string, keepData bool) error {
	if err := manifest.CheckRemovable(id, keepData); err != nil {
		return err
	}
	app, staged, err := v.staged(ctx, id)
	if err != nil {
		return err
	}
	if err := v.signIn(ctx); err != nil {
		return err
	}
	now, err := v.awaitIdle(ctx, app)
	if err != nil {
		return err
	}
	if _, listed := now.find(app); !listed && !staged {
		return wire.Errorf(wire.NotFound, "%s is not installed on %s.", id, v.link.Login)
	}
	return v.removeWithFiles(ctx, app, keepData)
}

// staged returns an app's names on the node, and whether its files are still there. An update of
// the node removes them. It refuses an app that was not installed this way.
func (v *Visit) staged(ctx context.Context, id string) (app names, staged bool, _ error) {
	app = names{id: id, listed: manifest.ListedAs(id)}
	text, err := v.link.do(ctx, step{action: "owned", app: app})
	if err != nil || text == "" {
		return app, false, err
	}
	if m := manifest.Read([]byte(text), ""); m.ID == id && len(m.Failures()) == 0 {
		app.listed = m.ListedID()
	}
	return app, true, nil
}

// retire removes the app that a candidate replaces, if the node has it, and keeps its data.
func (v *Visit) retire(ctx context.Context, id string, now state) error {
	app, staged, err := v.staged(ctx, id)
	if err != nil {
		return err
	}
	if _, listed := now.find(app); !listed && !staged {
		return nil
	}
	v.Say("Removing " + id + ", which this replaces. No data is deleted")
	return v.removeWithFiles(ctx, app, true)
}

func (v *Visit) removeWithFiles(ctx context.Context, app names, keepData bool) error {
	if err := v.remove(ctx, app, keepData); err != nil {
		return err
	}
	_, err := v.link.do(ctx, step{action: "unstage", app: app})
	return err
}

// remove always says what to do with the data, since the node's default is to delete it. It names
// the app by its own id and never by the listed one, which chooses another folder to delete.
func (v *Visit) remove(ctx context.Context, app names, keepData bool) error {
	params := map[string]any{"id": app.id, "preserve_data": keepData}
	if err := v.session.Call(ctx, "package.uninstall", params, nil); err != nil {
		return err
	}
	began := time.Now()
	return v.follow(ctx, app, func(now state) (bool, error) {
		e, listed := now.find(app)
		if !listed || e.State == "removing" {
			return !listed, nil
		}
		// An entry under another id is not marked as removing, and can outlast its container by
		// three scans.
		if app.listed != app.id && time.Since(began) < 2*v.settling {
			return false, nil
		}
		// The node reports no error. It only puts the entry back as it was.
		return false, wire.Errorf(wire.Failed,
			"The node could not remove %s, so that app and its data are still there. "+
				"/var/log/archipelago/container-installs.log on the node says why.", app.id)
	})
}
