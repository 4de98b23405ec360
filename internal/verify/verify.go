package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/live"
	"github.com/molt/molt/internal/workspace"
)

// The defaults of [Options].
const (
	DefaultFrames  = 2000
	DefaultSearch  = 30 * time.Second
	DefaultTimeout = 20 * time.Second
)

// Options says what to compare. Only After is required.
type Options struct {
	// Before and After are folders or import paths of main packages. With no
	// Before, After is compared with itself as git's HEAD has it.
	Before, After string
	// Frames is the length of the main play. The default is the length of Input, or DefaultFrames.
	Frames int
	// Input is a recording to replay. By default, input is made from the seed.
	Input string
	// Replay, in place of Input, is an earlier report whose plays are compared again.
	Replay *Report
	// Search is how long to look for input that runs the rest of the change. The default is DefaultSearch,
	// less if nothing new turns up, and none with a recording or Pixels. A negative one means none.
	Search time.Duration
	// Seed chooses the random numbers, the clock's start and the input. Zero
	// leaves the choice to a recording.
	Seed uint64
	// Pixels plays on a display and compares real pixels in place of triangles.
	Pixels bool
	// Picture is a PNG file in which Pixels saves the last frame. Without it, only
	// a frame that differs is saved, in the current folder.
	Picture string
	// FrameFunc names the function, as Func or Type.Method, that a program without
	// Ebitengine calls once a frame. By default a frame is a turn of main's loop.
	FrameFunc string
	// Timeout is how long a frame may take before the game counts as hung.
	Timeout time.Duration
	// Builds, if set, is shared with other runs.
	Builds *Builds
	// Progress, if set, is told how far the run has come.
	Progress func(Progress)
}

// Progress says what a run is doing. Total is zero for a task of unknown length.
type Progress struct {
	Task, Unit  string
	Done, Total int
}

func tell(progress func(Progress), task string, done, total int) {
	if progress != nil {
		progress(Progress{task, "frame", done, total})
	}
}

// Run compares two versions of a game. An error means that they could not be
// run at all, as when one does not compile.
func Run(ctx context.Context, options Options) (_ *Report, err error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "molt-verify-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	var names [2]string
	if options.Before == "" {
		names[diff.Before] = options.After + " as git's HEAD has it"
		if options.Before, err = workspace.CheckOutHead(ctx, options.After, scratch); err != nil {
			return nil, err
		}
	}

	if options.Builds == nil {
		options.Builds = &Builds{}
		defer func() { err = errors.Join(err, options.Builds.Close()) }()
	}

	s := &session{Options: options, assets: live.NewAssets(scratch)}
	tell(options.Progress, "building", 0, 0)
	var builds sync.WaitGroup
	var failures [2]error
	for side, target := range [2]string{options.Before, options.After} {
		builds.Go(func() {
			s.games[side], failures[side] = options.Builds.get(ctx, target, harness.Options{Name: names[side], Display: options.Pixels, FrameFunc: options.FrameFunc, Count: true})
		})
	}
	builds.Wait()
	if err := cmp.Or(ctx.Err(), failures[0], failures[1]); err != nil {
		return nil, err
	}
	report, err := s.run(ctx)
	return report, cmp.Or(ctx.Err(), err)
}

// complete checks the options, and fills in their defaults.
func (o *Options) complete() error {
	if o.Frames < 0 || o.Frames > input.MaxFrames {
		return fmt.Errorf("the number of frames must be from 1 to %d, not %d", input.MaxFrames, o.Frames)
	}
	if o.Timeout < 0 {
		return fmt.Errorf("the timeout must be positive, not %s", o.Timeout)
	}
	if o.Replay != nil {
		o.Input, o.Seed = "", o.Replay.Seed
	} else if o.Input != "" {
		recording, err := o.readRecording(nil)
		if err != nil {
			return err
		}
		o.Seed = cmp.Or(o.Seed, recording.Seed)
	}
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	if o.Pixels = o.Pixels || o.Picture != ""; o.Pixels {
		return needDisplay()
	}
	return nil
}

func (o *Options) frames() int { return cmp.Or(o.Frames, DefaultFrames) }

func (o *Options) searchBudget() time.Duration {
	if o.Search == 0 && o.Input == "" && o.Replay == nil && !o.Pixels {
		return DefaultSearch
	}
	return o.Search
}

// readRecording reads Input, and gives its plays their lengths.
func (o *Options) readRecording(keys []string) (*input.Recording, error) {
	file, err := os.Open(o.Input)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	recording, err := input.Read(o.Input, file, keys)
	if err != nil {
		return nil, err
	}
	if last := &recording.Plays[len(recording.Plays)-1]; recording.Open {
		last.Frames = max(last.Frames, DefaultFrames)
	}
	if o.Frames > 0 {
		recording.Plays[0] = recording.Plays[0].Cut(o.Frames)
	}
	return recording, nil
}
