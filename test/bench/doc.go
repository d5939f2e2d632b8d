// Package bench measures the terminal beside its peers, on one X server and in one run.
// `make bench` runs it; docs/performance.md gives the method and the figures.
package bench
