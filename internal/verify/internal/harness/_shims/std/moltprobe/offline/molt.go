// Package offline stands in for net/http where the engine fetches an image.
package offline

import (
	"fmt"
	"io"
	"syscall"
)

type Response struct {
	Status     string
	StatusCode int
	Body       io.ReadCloser
}

func Get(url string) (*Response, error) {
	syscall.MoltSocket(false)
	return nil, fmt.Errorf("Get %q: %w", url, syscall.EPERM)
}
