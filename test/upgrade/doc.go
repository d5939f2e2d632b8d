// Package upgrade holds only a test: what the last release stored, and left running, is whole in this version.
package upgrade
