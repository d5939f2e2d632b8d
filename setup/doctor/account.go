package doctor

import (
	"context"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/payload"
)

// Account checks the calling account as the one that runs the sessions.
func Account(ctx context.Context, dirs paths.Dirs, codex agents.Codex) []wire.Finding {
	checks := []check{
		{"tmux", tmux}, {"linger", linger}, {"disk", disk}, {"isolation", isolation}, {"tools", tools},
		{ConfigCheck, func(context.Context) wire.Finding { return configFiles(dirs) }},
		{"codex", func(ctx context.Context) wire.Finding { return agent(codex.Status(ctx)) }},
		{"versions", func(context.Context) wire.Finding { return versions(dirs) }},
	}
	return all(ctx, append(checks, nodeChecks()...)...)
}

func tmux(ctx context.Context) wire.Finding {
	const fix = "sudo apt install tmux"
	version, err := child.Output(child.Command(ctx, "tmux", "-V"))
	var major, minor int
	if _, unreadable := fmt.Sscanf(version, "tmux %d.%d", &major, &minor); err != nil {
		return found(wire.Failure, "tmux does not run, and sessions need it.", fix)
	} else if unreadable == nil && major*100+minor < 303 {
		return found(wire.Failure, version+" is older than 3.3.", fix)
	}
	return passed("%s.", version)
}

func linger(context.Context) wire.Finding {
	account := sessions.AccountName(os.Getuid())
	if _, err := os.Stat("/run/systemd/system"); err != nil {
		return found(
			wire.NotChecked,
			"There is no systemd, so no logout ends sessions, and they have no memory limit.",
			"",
		)
	} else if _, err := os.Stat(filepath.Join("/var/lib/systemd/linger", account)); err != nil {
		return found(
			wire.Warning,
			"Sessions may end when "+account+" logs out.",
			"sudo loginctl enable-linger "+account,
		)
	}
	return passed("Sessions outlive a logout.")
}

func disk(context.Context) wire.Finding {
	const fix = "Free some space; `du -xh ~ | sort -h | tail` shows what is large."
	var stat unix.Statfs_t
	if err := unix.Statfs(sessions.Home(), &stat); err != nil {
		return found(wire.Failure, "The home folder cannot be read: "+err.Error()+".", "Mount the disk that holds it.")
	}
	switch free := stat.Bavail * uint64(stat.Frsize); {
	case free < 100<<20:
		return found(wire.Failure, "Only "+words.Bytes(free)+" is free.", fix)
	case free < 2<<30:
		return found(wire.Warning, "Only "+words.Bytes(free)+" is free.", fix)
	default:
		return passed("%s is free.", words.Bytes(free))
	}
}

func isolation(context.Context) wire.Finding {
	if !accounts.Shared() {
		return found(
			wire.Warning,
			"This is a preview: sessions and agents can do all that your account can.",
			"On a node, install the package, which gives them an account of their own.",
		)
	}
	account, err := user.Current()
	if err != nil {
		return found(wire.NotChecked, "This account could not be looked up.", "")
	}
	groups, _ := account.GroupIds()
	for _, id := range groups {
		powerful := []string{"sudo", "root", "adm", "docker", "disk", accounts.Operators}
		if group, err := user.LookupGroupId(id); err == nil && slices.Contains(powerful, group.Name) {
			return found(
				wire.Failure,
				"Sessions are in the group "+group.Name+".",
				"sudo gpasswd --delete "+account.Username+" "+group.Name,
			)
		}
	}
	const data = "/var/lib/archipelago"
	entries, _ := os.ReadDir(data)
	for _, entry := range entries {
		if filepath.Join(data, entry.Name()) != account.HomeDir {
			return found(
				wire.Failure,
				"Sessions can see the node's data.",
				"sudo dpkg-reconfigure archipelago-terminal, then restart.",
			)
		}
	}
	return passed("Sessions run as %s, in no privileged group, and cannot see the node's data.", account.Username)
}

func tools(context.Context) wire.Finding {
	installed, missing := sessions.Tools()
	if len(missing) > 0 {
		return found(
			wire.Warning,
			fmt.Sprintf("%d of the shell's tools are missing.", len(missing)),
			"On Debian 13: sudo apt install "+strings.Join(missing, " "),
		)
	}
	return passed("All %d of the shell's tools are installed.", len(installed))
}

func agent(status wire.Agent) wire.Finding {
	switch status.State {
	case wire.AgentReady:
		return passed("Codex %s is ready.", status.Version)
	case wire.AgentBroken:
		return found(wire.Failure, "Codex reports an error.", "`archy agent status` shows it.")
	}
	return found(wire.Warning, "Codex: "+status.State.Words()+".", "archy setup run codex method=device")
}

func versions(dirs paths.Dirs) wire.Finding {
	pins, _ := payload.ReadPins(dirs.PinsFile())
	held := []string{"archy " + words.Version()}
	for _, tool := range append(payload.Own(dirs).Tools(), payload.System.Tools()...) {
		if pin, _ := pins.Download(tool.Name); pin.Version != tool.Current {
			fix := "archy payload install " + tool.Name
			if tool.Root == payload.System {
				fix = "sudo " + fix
			}
			return found(
				wire.Warning,
				fmt.Sprintf("%s is %s, and %s is pinned.", tool.Name, tool.Current, pin.Version),
				"Unless you chose that: "+fix,
			)
		}
		held = append(held, tool.Name+" "+tool.Current)
	}
	return passed("%s.", strings.Join(held, ", "))
}
