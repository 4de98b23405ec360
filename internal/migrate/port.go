// Package migrate carries out the commands that change a game, from opening it
// to writing the result. Nothing is written until every step has succeeded.
package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/molt/molt/internal/port"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/verify"
	"github.com/molt/molt/internal/workspace"
)

// Request says what to port, and where the result goes.
type Request struct {
	// Target is a folder or an import path.
	Target string
	port.Options
	// Out is a new or empty folder for the result. Without it, the game is edited in place.
	Out string
	// Diff asks for the change as a diff. Without Out, nothing is then written.
	Diff bool
	// Verify, if not nil, has the result compared with the original before it is written.
	Verify *verify.Options
}

// Result is what a port did, in the shape that --json prints.
type Result struct {
	report.Report
	// Files are those that the port changes, without the copy of molt's library.
	Files []string `json:"files"`
	// Written is the folder that holds the result, if it was written.
	Written      string         `json:"written,omitempty"`
	Diff         string         `json:"diff,omitempty"`
	Verification *verify.Report `json:"verify,omitempty"`
	// Unproven are the types that were left as they are, because they never ran in the verification.
	Unproven []Unproven `json:"unproven,omitempty"`
	// Unreadable are the files and folders that molt had no permission to read.
	Unreadable []string `json:"unreadable,omitempty"`
	// Next lists the commands to run next.
	Next []string `json:"next,omitempty"`

	request Request
	library bool // the copy of molt's library changes too
}

// Port ports a game. If the request's verification does not find the result the
// same as the original, that is no error, but nothing is written. Types that never
// ran in it are left out.
func Port(ctx context.Context, req Request) (*Result, error) {
	if req.Out != "" {
		if err := workspace.CheckExport(req.Out); err != nil {
			return nil, fmt.Errorf("--out: %w", err)
		}
	}
	if req.Verify != nil && req.Verify.Builds == nil {
		// The original is verified again if some types are left out.
		options := *req.Verify
		req.Verify, options.Builds = &options, &verify.Builds{}
		defer options.Builds.Close()
	}
	ws, err := workspace.OpenGame(ctx, req.Target)
	if err != nil {
		return nil, err
	}
	defer ws.Close()
	r, err := edit(ctx, ws, req)
	if err != nil {
		return nil, err
	}
	inPlace := req.Out == "" && !req.Diff && len(r.Files) > 0
	if inPlace {
		// Apply checks this too, but only after the slow step.
		if err := ws.CheckApply(ctx); err != nil {
			return nil, suggestOut(err)
		}
	}
	if req.Verify != nil && len(r.Files) > 0 {
		opts := *req.Verify
		opts.Before, opts.After, opts.FrameFunc = req.Target, ws.Dir(), req.Frame
		if r.Verification, err = verify.Run(ctx, opts); err != nil {
			return nil, fmt.Errorf("verifying the port: %w", err)
		}
		proven, unproven := sortByProof(r.Types, r.Verification)
		if len(unproven) > 0 && r.Verification.Agrees() {
			return portProven(ctx, r, proven, unproven)
		}
		if r.Verification.Verdict != verify.Same {
			return r, nil
		}
	}
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case req.Out != "":
		r.Written, err = req.Out, ws.Export(req.Out)
	case inPlace:
		r.Written, err = ws.Origin, suggestOut(ws.Apply(ctx))
	}
	if err != nil {
		return nil, err
	}
	r.Next = r.nextCommands(ws)
	return r, nil
}

// edit ports the game inside its workspace.
func edit(ctx context.Context, ws *workspace.Workspace, req Request) (*Result, error) {
	ported, err := port.Port(ctx, ws, req.Options)
	if err != nil {
		return nil, ws.Explain(err)
	}
	r := &Result{Report: *ported, Files: []string{}, Unreadable: ws.Unreadable(), request: req}
	r.Types = append([]report.Type{}, r.Types...) // an empty list in JSON, not null
	changes, err := ws.Changes()
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(changes, workspace.Change.IsGameSource) {
		return r, ws.Revert()
	}
	if err := ws.Finish(ctx); err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	if changes, err = ws.Changes(); err != nil {
		return nil, err
	}
	r.Files, r.library = names(changes), slices.ContainsFunc(changes, workspace.Change.InLibrary)
	if req.Diff {
		r.Diff, err = ws.Diff()
	}
	return r, err
}

// names lists the changed files that are the owner's to read.
func names(changes []workspace.Change) []string {
	var names []string
	for _, c := range changes {
		if !c.InLibrary() {
			names = append(names, c.Name)
		}
	}
	return names
}

func suggestOut(err error) error {
	if errors.As(err, new(*workspace.UnsafeError)) {
		return fmt.Errorf("nothing was written: %w\nmolt edits in place only what git can restore; with --out DIR it writes the result to a new folder", err)
	}
	return err
}
