package web

import (
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// notifications is what the page shows of them.
type notifications struct {
	wire.Notifications
	Subscribe string `json:"subscribe"` // The link that opens ntfy's app.
	Last      string `json:"last"`
	Suggested string `json:"suggested"` // A topic to offer while they are off.
}

func (g *gateway) notifications(c call) (any, error) {
	status, err := g.helper.Notifications(c.Context())
	return notifications{
		Notifications: status,
		Subscribe:     words.SubscribeLink(status.URL),
		Last:          words.LastNotification(status, time.Now()),
		Suggested:     words.NewTopic(),
	}, err
}

func (g *gateway) setNotifications(c call, request wire.NotifyRequest) (any, error) {
	request.Gateway = c.origin
	return g.helper.SetNotifications(c.Context(), request)
}

func (g *gateway) testNotifications(c call, _ struct{}) (any, error) {
	return done(g.helper.SendTestNotification(c.Context()))
}

// looking passes on what a browser shows. Its origin is the one that links to it must use.
func (g *gateway) looking(c call, shown struct{ Subject string }) (any, error) {
	return done(
		g.helper.Looking(c.Context(), wire.Looking{Viewer: c.device.ID, Subject: shown.Subject, Gateway: c.origin}),
	)
}
