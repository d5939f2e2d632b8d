package gui

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// keyDialog shows the public SSH key of the sessions' account, or offers to make one.
type keyDialog struct {
	w            *window
	body         *fyne.Container
	why, problem *kit.Alert
	action       *kit.Button
}

// showSSHKey opens the dialog. After a clone that needs the key, it has the reason and a way to try again.
func (w *window) showSSHKey(reason error, retry func()) {
	d := &keyDialog{
		w:       w,
		body:    kit.Column(16, kit.NewParagraph("Loading…", kit.Body)),
		why:     kit.NewAlert().Quoting(),
		problem: kit.NewAlert().Quoting(),
		action:  kit.NewButton("", kit.NoIcon, kit.Primary, nil),
	}
	d.action.Hide()
	d.why.Set(kit.Sentence(reason), kit.Warning)

	var layer *kit.Layer
	leave := kit.NewButton("Close", kit.NoIcon, kit.Standard, func() { layer.Close() })
	if retry != nil {
		leave.Become(kit.Action{Name: "Try again", Do: func() {
			layer.Close()
			retry()
		}})
	}
	layer = w.stage.ShowDialog(kit.Dialog{
		Title:   "SSH key",
		Body:    []fyne.CanvasObject{d.why.View, d.body},
		Alert:   d.problem,
		Buttons: []fyne.CanvasObject{leave, d.action},
	})
	request(w.client.SSHKey, d.show)
}

func (d *keyDialog) show(key wire.SSHKey, err error) {
	d.problem.SetError(err)
	d.action.SetDisabled(false)
	switch {
	case err != nil:
		d.body.Objects = nil
	case key.PublicKey == "":
		const about = "A key lets this machine fetch and push your private repositories. " +
			"Its private half stays here, and you give the public half to your Git host."
		d.body.Objects = []fyne.CanvasObject{kit.NewParagraph(about, kit.Body)}
		d.action.Become(kit.Action{Name: "Make a key", Kind: kit.Primary, Do: d.make})
	default:
		d.body.Objects = describeKey(key)
		copyKey := func() { d.w.copyText(key.PublicKey) }
		d.action.Become(kit.Action{Name: "Copy", Icon: kit.IconCopy, Kind: kit.Primary, Do: copyKey})
	}
	d.body.Refresh()
	d.w.stage.Arrange()
}

func (d *keyDialog) make() {
	d.action.SetDisabled(true)
	d.why.SetError(nil)
	request(d.w.client.MakeSSHKey, d.show)
}

func describeKey(key wire.SSHKey) (parts []fyne.CanvasObject) {
	// A key that is too long for a code still has its text.
	if code, err := kit.NewQRCode(key.PublicKey); err == nil {
		parts = append(parts, code)
	}
	return append(parts,
		kit.Inset(kit.NewListing(key.PublicKey, kit.Code)),
		kit.NewParagraph(words.KeyAdvice, kit.Body),
		kit.NewListing(key.Fingerprint, kit.Caption))
}
