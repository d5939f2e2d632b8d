// Package e2e tests the real window on a real X server, with the real helper,
// tmux and programs behind it. Set ARCHY_SCREENSHOTS to a folder to keep pictures.
package e2e
