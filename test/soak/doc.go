// Package soak is `make soak`: half an hour of work under random kills. Its test needs the tags "soak" and "inspect".
package soak
