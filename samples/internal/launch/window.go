//go:build cgo || js || windows

package launch

import "github.com/molt/molt/samples/internal/stage"

var openWindow = stage.Open
