package live

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/otiai10/copy"

	"github.com/molt/molt/internal/verify/internal/harness"
)

// A sandbox holds the game's files and an empty home.
type sandbox struct {
	dir, root, pkg string
	executable     string
	streams        [2]*stream
}

func newSandbox(game *harness.Game, assets *Assets) (*sandbox, error) {
	dir, err := os.MkdirTemp("", "molt-run-")
	if err != nil {
		return nil, err
	}
	s := &sandbox{dir: dir}
	// The game will see its folder by its real path.
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return s, err
	}
	s.dir, s.root = resolved, filepath.Join(resolved, "game")
	s.pkg = filepath.Join(s.root, strings.TrimPrefix(game.Dir(), game.Root))
	// Some games look for their assets beside the program.
	s.executable = filepath.Join(s.pkg, "molt-game.exe")
	err = assets.provide(game.Root, s.root)
	err = errors.Join(err, os.MkdirAll(s.path("home/.config"), 0o777), os.Mkdir(s.path("tmp"), 0o777))
	// Windows would not remove a link to a program that another run is using.
	if err == nil && (runtime.GOOS == "windows" || os.Link(game.Executable, s.executable) != nil) {
		err = copy.Copy(game.Executable, s.executable)
	}
	for i, name := range []string{"stdout", "stderr"} {
		if err == nil {
			s.streams[i], err = newStream(s.path(name))
		}
	}
	return s, err
}

func (s *sandbox) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s *sandbox) command(ctx context.Context, atRoot bool) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.executable)
	if cmd.Dir = s.pkg; atRoot {
		cmd.Dir = s.root
	}
	cmd.Stdout, cmd.Stderr = s.streams[Stdout].writer, s.streams[Stderr].writer
	cmd.Env = cmd.Environ()
	for name, folder := range map[string]string{
		"HOME": "home", "USERPROFILE": "home", "APPDATA": "home/.config", "LOCALAPPDATA": "home/.cache",
		"XDG_CONFIG_HOME": "home/.config", "XDG_CACHE_HOME": "home/.cache",
		"XDG_DATA_HOME": "home/.local/share", "XDG_STATE_HOME": "home/.local/state",
		"TMPDIR": "tmp", "TMP": "tmp", "TEMP": "tmp",
	} {
		cmd.Env = append(cmd.Env, name+"="+s.path(folder))
	}
	cmd.Env = append(cmd.Env,
		// A window's key to the display lies in the real home.
		"XAUTHORITY="+cmp.Or(os.Getenv("XAUTHORITY"), filepath.Join(os.Getenv("HOME"), ".Xauthority")),
		// Go's own resolver needs a socket, and so is refused as well.
		"GODEBUG="+os.Getenv("GODEBUG")+",netdns=go",
		"GOTRACEBACK=single",
		"TZ=UTC",
	)
	return cmd
}

func (s *sandbox) readOutput() (output [2]Output, err error) {
	for i, stream := range s.streams {
		if output[i], err = stream.read(s.dir); err != nil {
			break
		}
	}
	return output, err
}

func (s *sandbox) close() (err error) {
	for _, stream := range s.streams {
		if stream != nil {
			err = errors.Join(err, stream.writer.Close(), stream.reader.Close())
		}
	}
	return errors.Join(err, os.RemoveAll(s.dir))
}
