package payload

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"runtime"
	"strings"
	"time"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"
)

const (
	maxDownload  = 1 << 30
	stallTimeout = time.Minute
)

// Offer says what installing a tool would fetch, without asking the network.
func Offer(pin catalog.Download) string {
	build := pin.Builds[runtime.GOARCH]
	offer := pin.Name + " " + pin.Version
	if build.Megabytes > 0 {
		offer += fmt.Sprintf(", %d MB", build.Megabytes)
	}
	if address, err := url.Parse(build.URL); err == nil && address.Host != "" {
		return offer + ", from " + address.Host
	}
	return offer + ", from its makers' npm package"
}

// addressOf leaves the choice of registry to npm, so that a mirror is honoured.
func addressOf(ctx context.Context, build catalog.Build) (string, error) {
	at := strings.LastIndexByte(build.NPM, '@')
	if at < 1 {
		return build.URL, nil
	}
	registry := cmp.Or(os.Getenv("npm_config_registry"), os.Getenv("NPM_CONFIG_REGISTRY"))
	if registry == "" {
		var err error
		registry, err = child.Output(child.Command(ctx, "npm", "config", "get", "registry"))
		if err != nil {
			return "", wire.Errorf(wire.Unavailable, "%s comes from npm's registry, "+
				"and npm could not name one (%v). Install npm, or set npm_config_registry.", build.NPM, err)
		}
	}
	name, version := build.NPM[:at], build.NPM[at+1:]
	return url.JoinPath(registry, name, "-", path.Base(name)+"-"+version+".tgz")
}

// download writes a build to file, and fails unless it has the pinned hash.
func download(ctx context.Context, what string, build catalog.Build, file io.Writer, report func(wire.Progress)) error {
	address, err := addressOf(ctx, build)
	if err != nil {
		return err
	}
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	stall := time.AfterFunc(stallTimeout, func() { abandon(fmt.Errorf("nothing came for %v", stallTimeout)) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	progress := wire.Progress{What: "Downloading " + what, Source: request.URL.Host}
	failed := func(cause error) error {
		return wire.Errorf(wire.Unavailable, "%s could not be downloaded from %s (%v). "+
			"Check the network and try again.", what, progress.Source, cause)
	}
	report(progress)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return failed(errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return failed(errors.New(response.Status))
	}
	progress.Total = max(response.ContentLength, 0)
	digest, encode, kind := sha256.New(), hex.EncodeToString, "sha256-"
	if strings.HasPrefix(build.Hash, "sha512-") {
		digest, encode, kind = sha512.New(), base64.StdEncoding.EncodeToString, "sha512-"
	}
	_, err = io.Copy(io.MultiWriter(file, digest, counter(func(n int) {
		stall.Reset(stallTimeout)
		progress.Done += int64(n)
		report(progress)
	})), io.LimitReader(response.Body, maxDownload))
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return err
	} else if err != nil {
		return failed(err)
	}
	if kind+encode(digest.Sum(nil)) != build.Hash {
		return wire.Errorf(wire.Failed, "What %s sent for %s does not have the pinned hash, so it was thrown away. "+
			"Try again; if it repeats, distrust that source.", progress.Source, what)
	}
	return nil
}

type counter func(n int)

func (count counter) Write(p []byte) (int, error) {
	count(len(p))
	return len(p), nil
}
