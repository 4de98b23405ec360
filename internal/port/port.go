// Package port ports a game's source to molt. It is four passes over one analysis, each right by itself:
//
//   - represent: a struct's fields become components
//   - steps: a loop's statements become pure functions, and those that no dependence holds back become systems
//   - owner and write: the struct that owns a container gets a world, which runs the systems
//   - finish: a container becomes a list of entities, and the objects go
//
// The result is type-checked before anything is written.
package port

import (
	"context"
	"fmt"

	"github.com/molt/molt/internal/batch"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/oldgo"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
	"github.com/molt/molt/internal/workspace"
)

// Stage says how far to port.
type Stage string

// The stages.
const (
	Split  Stage = "split"  // components and pure functions, with no ECS yet
	Hybrid Stage = "hybrid" // objects as before, with their steps as systems
	Full   Stage = "full"   // entities and queries, with the objects gone
)

// Options say what to port. The zero value ports every type that it can to the hybrid stage.
type Options struct {
	// Types are names such as Sprite or main.Sprite.
	Types []string
	Stage Stage
	// Frame names the function that runs each frame, where it cannot be found.
	Frame string
	// Batch rewrites the loops that draw each object to use a sprite batch.
	Batch bool
	// BatchOnly does that, and ports no type.
	BatchOnly bool
	// Names maps names that the port would choose to those that it should use.
	Names map[string]string
}

func (o Options) check() error {
	switch o.Stage {
	case "", Hybrid, Full, Split:
	default:
		return fmt.Errorf("unknown stage %q: it is %s, %s or %s", o.Stage, Split, Hybrid, Full)
	}
	return nil
}

// Port ports the game in the workspace. A type that is left alone is a result, and not an error.
func Port(ctx context.Context, ws *workspace.Workspace, opts Options) (*report.Report, error) {
	opts.Batch = opts.Batch || opts.BatchOnly
	p, err := run(ctx, ws, opts)
	if err != nil {
		return nil, err
	}
	if opts.Batch {
		if err := p.batchDrawing(); err != nil {
			return nil, fmt.Errorf("batching the drawing: %w", err)
		}
	}
	if !p.changed {
		return p.report, nil
	}
	return p.report, p.prog.Save()
}

// Analyze reports what Port would do, with how each function uses each type's fields. It leaves
// the workspace as it was.
func Analyze(ctx context.Context, ws *workspace.Workspace, opts Options) (*report.Report, error) {
	p, err := run(ctx, ws, opts)
	if err != nil {
		return nil, err
	}
	p.first.addUses(p.report)
	return p.report, ws.TrimMolt()
}

func run(ctx context.Context, ws *workspace.Workspace, opts Options) (*porter, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if err := ws.RequireMolt(); err != nil {
		return nil, err
	}
	extra := []string{load.ECS, load.Bridge}
	if opts.Batch {
		extra = append(extra, batch.Render, batch.Shapes)
	}
	prog, err := load.Game(ctx, load.Config{Dir: ws.Root, Package: ws.Package, Env: ws.Env, Others: ws.Siblings(), Extra: extra})
	if err != nil {
		return nil, err
	}
	if opts.Stage != Split || opts.Batch { // the others import molt, which raises the go line
		kept, err := oldgo.Keep(prog, ws.GoVersion)
		if err == nil && len(kept) > 0 {
			prog, err = prog.With(kept)
		}
		if err != nil {
			return nil, fmt.Errorf("keeping the meaning of Go %s loops: %w", ws.GoVersion, err)
		}
	}
	return port(ctx, prog, opts)
}

// batchDrawing rewrites the loops that draw.
func (p *porter) batchDrawing() error {
	analysis := effects.New(syntax.New(p.prog))
	files, loops, err := batch.Rewrite(p.prog)
	if p.report.DrawLoops = loops; err != nil || len(files) == 0 {
		return err
	}
	edited, err := p.prog.With(files)
	if err != nil {
		return err
	}
	why := checkStart(analysis, edited)
	if why == nil {
		p.prog, p.changed = edited, true
		return nil
	}
	for i, loop := range loops {
		if loop.Blocker == nil && !loop.Earlier {
			loops[i].Blocker = &report.Blocker{Position: loop.Position, Reason: why.Reason, Remedy: why.Remedy}
		}
	}
	return nil
}
