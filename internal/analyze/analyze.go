package analyze

import (
	"context"
	"time"

	"github.com/molt/molt/internal/port"
	"github.com/molt/molt/internal/verify"
	"github.com/molt/molt/internal/workspace"
)

// Options say what to analyse.
type Options struct {
	// Target is a folder or an import path.
	Target string
	// Frame names the frame's entry, where it cannot be found.
	Frame string
	// Static leaves the game unrun, and the frame unmeasured.
	Static   bool
	Progress func(verify.Progress)
}

// Game analyses a game, and changes nothing. A game that compiles but cannot be
// run still gets a result, without times.
func Game(ctx context.Context, opts Options) (*Result, error) {
	ws, err := workspace.OpenGame(ctx, opts.Target)
	if err != nil {
		return nil, err
	}
	defer ws.Close()
	found, err := port.Analyze(ctx, ws, port.Options{Frame: opts.Frame, Stage: port.Full})
	if err != nil {
		return nil, ws.Explain(err)
	}
	r := &Result{Target: opts.Target, Types: []Type{}}
	for _, t := range found.Types {
		r.Types = append(r.Types, Type{Type: t})
	}
	if opts.Static {
		r.Unmeasured = "--static was given"
	} else if err := r.measure(ctx, opts, ws); err != nil {
		r.Unmeasured = err.Error()
	}
	rank(r.Types)
	r.advise()
	return r, ctx.Err()
}

const (
	// enoughPlay is the time in frames that gives a profile 100 samples.
	enoughPlay = time.Second
	mostFrames = 10_000
)

func (r *Result) measure(ctx context.Context, opts Options, ws *workspace.Workspace) error {
	run := verify.MeasureOptions{Target: opts.Target, FrameFunc: opts.Frame, Progress: opts.Progress}
	m, err := verify.Measure(ctx, run)
	if err == nil {
		// On a busy machine, the first run's seconds hold too few frames for a profile.
		if run.Frames = int(enoughPlay / max(m.Update+m.Draw, 1)); 2*m.Frames < run.Frames && run.Frames <= mostFrames {
			m, err = verify.Measure(ctx, run)
		}
	}
	if err != nil {
		return err
	}
	text, err := loadSource(ctx, ws)
	if err != nil {
		return ws.Explain(err)
	}
	return r.attribute(Frame{Frames: m.Frames, Update: m.Update, Draw: m.Draw}, m.Profile, ws.Module, text)
}
