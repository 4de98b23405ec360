package verify

import (
	"errors"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"runtime"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

func needDisplay() error {
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" && os.Getenv("DISPLAY") == "" {
		return errors.New("this needs a display, and DISPLAY is not set; on a machine without one, run it under xvfb-run")
	}
	return nil
}

// takePicture saves the trial's last frame in a new file, if both games can still show it.
func (t *trial) takePicture() error {
	if !t.before.CanAnswer() || !t.after.CanAnswer() {
		return nil
	}
	replies, err := askBoth(t.before, t.after, wire.GetPicture)
	if err != nil || replies[0].Picture == nil || replies[1].Picture == nil {
		return err
	}
	file, err := t.createPicture()
	if err != nil {
		return err
	}
	t.picture = file.Name()
	return errors.Join(png.Encode(file, diff.Triptych(replies[0].Picture, replies[1].Picture)), file.Close())
}

func (t *trial) createPicture() (*os.File, error) {
	if t.Picture != "" {
		return os.Create(t.Picture)
	}
	return createNew(fmt.Sprint("molt-frame-", t.before.Played), ".png")
}

// createNew creates a file, with a number in its name if that is taken.
func createNew(stem, extension string) (*os.File, error) {
	name := stem + extension
	for n := 2; ; n++ {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprint(stem, "-", n, extension)
	}
}
