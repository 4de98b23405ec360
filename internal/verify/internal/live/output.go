package live

import (
	"errors"
	"hash/crc32"
	"io"
	"os"
	"strings"

	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

// The indexes of a process's two outputs.
const (
	Stdout = iota
	Stderr
)

// textLimit is how much of a frame's output is kept as text.
const textLimit = 4 << 20

// Output is what a game printed on one stream in one frame.
type Output struct {
	Text string
	Rest uint32 // a checksum of what follows, if Text had no room for all
}

// A stream is a file that the game writes, and molt reads between frames.
type stream struct {
	writer, reader *os.File
}

func newStream(name string) (*stream, error) {
	writer, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	reader, err := os.Open(name)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return &stream{writer, reader}, nil
}

func (s *stream) read(sandbox string) (output Output, err error) {
	text, err := io.ReadAll(io.LimitReader(s.reader, textLimit))
	output.Text = strings.ReplaceAll(string(text), sandbox, state.SandboxName)
	if err == nil && len(text) == textLimit {
		rest := crc32.NewIEEE()
		_, err = io.Copy(rest, s.reader)
		output.Rest = rest.Sum32()
	}
	return output, err
}
