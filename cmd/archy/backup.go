package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

const destinationHelp = "a folder, or sftp:USER@HOST:PATH (default: the daily backup's)"

func (a *app) backupCommand() *cobra.Command {
	return group("backup", "Back up workspaces, runs and conversations, and restore them",
		a.backupCreateCommand(), a.backupListCommand(), a.backupOffCommand(),
		a.backupRestoreCommand(), a.backupStatusCommand())
}

func (a *app) backupCreateCommand() *cobra.Command {
	request := wire.BackupRequest{Action: wire.CreateBackup}
	cmd := &cobra.Command{Use: "create", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&request.Destination, "to", "", destinationHelp)
	cmd.Flags().BoolVar(&request.Once, "once", false, "do not make this the daily backup")
	signIns := cmd.Flags().Bool("sign-ins", false,
		"also take agents' sign-ins, SSH keys and tokens; daily backups keep this choice")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("sign-ins") {
			request.SignIns = signIns
		}
		job, err := a.runBackupJob(cmd.Context(), &request)
		if err != nil {
			return err
		}
		text := job.Message
		if request.Destination != "" && !request.Once {
			text += " It is repeated daily. Keep the passphrase: without it, no backup can be restored."
		}
		return a.print(job.Snapshot, paragraph(text))
	}
	return cmd
}

func (a *app) backupListCommand() *cobra.Command {
	request := wire.BackupRequest{Action: wire.ListBackups}
	cmd := &cobra.Command{Use: "list", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&request.Destination, "from", "", destinationHelp)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		job, err := a.runBackupJob(cmd.Context(), &request)
		if request.Destination == "" && err != nil && err.Error() == wire.ErrNoBackup.Message {
			return a.print([]wire.Snapshot{}, err.Error())
		}
		if err != nil {
			return err
		}
		if len(job.Snapshots) == 0 {
			return a.print(job.Snapshots, "There are no backups there yet.")
		}
		rows := [][]string{{"ID", "TIME", "MACHINE", "SIGN-INS", "HOME"}}
		for _, s := range job.Snapshots {
			rows = append(rows,
				[]string{s.ID, s.Time.Local().Format(time.DateTime), s.Host, signInWords(s.SignIns), s.Home})
		}
		return a.print(job.Snapshots, table(rows))
	}
	return cmd
}

func signInWords(included bool) string {
	if included {
		return "included"
	}
	return "left out"
}

func (a *app) backupRestoreCommand() *cobra.Command {
	var request wire.BackupRequest
	cmd := &cobra.Command{Use: "restore", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&request.Destination, "from", "", destinationHelp)
	cmd.Flags().StringVar(&request.Snapshot, "snapshot", "", "a backup's id (default: the newest)")
	cmd.Flags().StringVar(&request.Workspace, "workspace", "",
		"only this workspace, by name or full path (default: the whole home)")
	cmd.Flags().BoolVar(&request.ReplaceNewer, "replace-newer", false,
		"also replace files that have changed since the backup")
	previewOnly := cmd.Flags().Bool("preview", false, "only show what would be restored")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	cmd.MarkFlagsMutuallyExclusive("preview", "yes")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*yes {
			request.Action = wire.PreviewRestore
			preview, err := a.runBackupJob(cmd.Context(), &request)
			if err != nil {
				return err
			}
			if *previewOnly {
				return a.print(preview.Plan, paragraphs(preview.Plan.Lines))
			}
			fmt.Fprintln(os.Stderr, paragraphs(preview.Plan.Lines))
			if !confirm("Restore?") {
				return wire.Errorf(wire.Conflict, "Nothing was restored. Add --yes to go ahead.")
			}
			request.Snapshot = preview.Plan.Snapshot.ID
		}
		request.Action = wire.RestoreBackup
		job, err := a.runBackupJob(cmd.Context(), &request)
		if err != nil {
			return err
		}
		lines := []string{job.Message}
		if *yes {
			lines = append(job.Plan.Lines, job.Message)
		}
		return a.print(job.Plan, paragraphs(lines))
	}
	return cmd
}

func paragraphs(lines []string) string {
	var folded []string
	for _, line := range lines {
		folded = append(folded, paragraph(line))
	}
	return strings.Join(folded, "\n")
}

func (a *app) backupStatusCommand() *cobra.Command {
	return &cobra.Command{Use: "status", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		status, err := a.client.Backup(cmd.Context())
		if err != nil {
			return err
		}
		rows := [][]string{{"Backup", "Not set up. `archy backup create --to DEST` makes one, and repeats it daily."}}
		if status.Destination != "" {
			rows = [][]string{
				{"Destination", status.Destination},
				{"Last good", words.Ago(*status.LastGood, time.Now())},
				{"Next", status.Next.Local().Format(time.DateTime)},
				{"Sign-ins", signInWords(status.SignIns)},
			}
		}
		if status.Job != nil && status.Job.Running {
			rows = append(rows, []string{"Now", words.BackupStage(*status.Job)})
		}
		optional := [][]string{{"Problem", status.Problem}, {"Warning", status.Warning}, {"SSH key", status.PublicKey}}
		for _, row := range optional {
			if row[1] != "" {
				rows = append(rows, row)
			}
		}
		for _, disk := range status.Disks {
			rows = append(rows, []string{"Disk", disk})
		}
		return a.print(status, wrapped(rows))
	}}
}

func (a *app) backupOffCommand() *cobra.Command {
	return &cobra.Command{Use: "off", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		if err := a.client.TurnOffBackup(cmd.Context()); err != nil {
			return err
		}
		return a.print(map[string]bool{"off": true},
			"Daily backups are off, and the passphrase is forgotten here. The backups stay.")
	}}
}

// runBackupJob shows a job's progress, and cancels it on Ctrl+C. The request keeps a passphrase that was typed.
func (a *app) runBackupJob(ctx context.Context, request *wire.BackupRequest) (wire.BackupJob, error) {
	id, err := a.startBackupJob(ctx, request)
	if err != nil {
		return wire.BackupJob{}, err
	}
	stop := onInterrupt(func() {
		_ = a.client.CancelBackupJob(ctx, id) // Following the job reports a helper that is gone.
	})
	defer stop()
	var line progressLine
	defer line.clear()
	return a.client.FollowBackupJob(ctx, id,
		func(job wire.BackupJob) { line.show(wire.Progress{What: words.BackupStage(job)}) })
}

func (a *app) startBackupJob(ctx context.Context, request *wire.BackupRequest) (id string, err error) {
	// Whatever has a colon before its first slash is an address, and the helper judges those.
	if first, _, _ := strings.Cut(request.Destination, "/"); !strings.Contains(first, ":") {
		request.Destination, err = fullPath(request.Destination)
		if err != nil {
			return "", err
		}
	}
	if passphrase := os.Getenv("RESTIC_PASSWORD"); passphrase != "" {
		request.Passphrase = passphrase
		_ = os.Unsetenv("RESTIC_PASSWORD") // A helper that we start is not to inherit it.
	}
	id, err = a.client.StartBackupJob(ctx, *request)
	if err == nil || err.Error() != wire.ErrNoPassphrase.Message {
		return id, err
	}
	request.Passphrase, err = takePassphrase(request.Action)
	if err != nil {
		return "", err
	}
	return a.client.StartBackupJob(ctx, *request)
}

// takePassphrase has one that may be new typed twice.
func takePassphrase(action wire.BackupAction) (string, error) {
	if action != wire.CreateBackup || !term.IsTerminal(syscall.Stdin) {
		return takeSecret("The backup's passphrase: ")
	}
	fmt.Fprintln(os.Stderr, paragraph(wire.PassphraseAdvice))
	first, err := askSecret("The backup's passphrase: ")
	if err != nil {
		return "", err
	}
	again, err := askSecret("The same again: ")
	if err != nil {
		return "", err
	}
	return first, wire.CheckNewPassphrase(first, again)
}
