package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

func (a *app) diskCommand() *cobra.Command {
	status := &cobra.Command{Use: "status", Args: cobra.NoArgs, RunE: a.showDisk}
	resume := &cobra.Command{Use: "resume", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, args []string) error {
		if err := a.client.ResumePaused(cmd.Context()); err != nil {
			return err
		}
		return a.showDisk(cmd, args)
	}}
	return group("disk", "See free space, and resume what was paused to keep the node's reserve", resume, status)
}

func (a *app) showDisk(cmd *cobra.Command, _ []string) error {
	disk, err := a.client.Disk(cmd.Context())
	if err != nil {
		return err
	}
	free, reserve := unknown, "None; this machine is no node."
	if disk.Level != wire.DiskUnknown {
		free = words.Bytes(*disk.Free) + " of " + words.Bytes(*disk.Total)
	}
	if disk.Reserve > 0 {
		reserve = words.Bytes(disk.Reserve)
	}
	state := cmp.Or(disk.Message, "Nothing is paused.")
	if len(disk.Paused) > 0 {
		state += " `archy disk resume` does that."
	}
	return a.print(disk, wrapped([][]string{{"Free", free}, {"Reserve", reserve}, {"State", state}}))
}
