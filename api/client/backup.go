package client

import (
	"context"

	"archipelago-terminal/api/wire"
)

// Backup says how the daily backup stands.
func (c *Client) Backup(ctx context.Context) (wire.Backup, error) {
	return decode[wire.Backup](c.call(ctx, repeatable, "Backup"))
}

// StartBackupJob begins a backup, a listing, a preview or a restore, and returns the job's id.
func (c *Client) StartBackupJob(ctx context.Context, request wire.BackupRequest) (string, error) {
	if err := checkText(request.Destination, request.Workspace); err != nil {
		return "", err
	}
	if checkText(request.Passphrase) != nil { // Its own error would quote the passphrase.
		return "", wire.Errorf(wire.Invalid, "The passphrase is not plain UTF-8 text. Choose another.")
	}
	return c.call(ctx, onlyOnce, "StartBackupJob", encode(request))
}

// FollowBackupJob reports a job's progress until it is over, and returns its failure as the
// error. It outlasts the helper, which a restore of the whole home restarts.
func (c *Client) FollowBackupJob(ctx context.Context, id string, report func(wire.BackupJob)) (wire.BackupJob, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for range c.Watch(ctx, WatchOptions{}) {
		job, err := decode[wire.BackupJob](c.call(ctx, repeatable, "BackupJob", id))
		switch {
		case err != nil:
			return job, err
		case job.Running:
			report(job)
		case job.Failure != nil:
			return job, job.Failure
		default:
			return job, nil
		}
	}
	return wire.BackupJob{}, context.Canceled
}

// CancelBackupJob stops a job, if it is running.
func (c *Client) CancelBackupJob(ctx context.Context, id string) error {
	_, err := c.call(ctx, repeatable, "CancelBackupJob", id)
	return err
}

// TurnOffBackup ends the daily backup and forgets its passphrase. The backups stay.
func (c *Client) TurnOffBackup(ctx context.Context) error {
	_, err := c.call(ctx, repeatable, "TurnOffBackup")
	return err
}
