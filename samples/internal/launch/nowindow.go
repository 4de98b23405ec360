//go:build !cgo && !js && !windows

package launch

import (
	"errors"

	"github.com/molt/molt/samples/internal/play"
)

// Without cgo the samples leave Ebitengine out, and so need no display.
func openWindow([]play.Game) error {
	return errors.New("a window needs cgo: install a C compiler and set CGO_ENABLED=1, or pass --headless")
}
