package analyze

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/molt/molt/convert/source/load"
	"github.com/molt/molt/convert/source/report"
)

const (
	shownFunctions = 5
	// With fewer samples than this, a share would be a guess.
	leastSamples = 20
)

// A call is one level of a sample's stack.
type call struct {
	function string
	file     string // from the module's root; empty outside the game
	line     int
}

// attribute shares the frame's time out among passes and functions, as a CPU profile of the game does.
func (r *Result) attribute(frame Frame, cpuProfile []byte, module string) error {
	parsed, err := profile.ParseData(cpuProfile)
	if err != nil {
		return fmt.Errorf("reading the CPU profile: %w", err)
	}
	var drawImage int64
	byFunction := map[string]int64{}
	inPasses, liftable := make([]int64, len(r.Types)), make([]int64, len(r.Types))
	for _, sample := range parsed.Sample {
		stack, count := stackOf(sample, module), sample.Value[0]
		own := slices.IndexFunc(stack, func(c call) bool { return c.file != "" })
		if own < 0 || calls(stack, own, load.Ebitengine+".RunGame") {
			continue // the collector, or the engine between frames
		}
		frame.Samples += int(count)
		byFunction[stack[own].function] += count
		if calls(stack, own, load.Ebitengine+".(*Image).DrawImage") {
			drawImage += count
		}
		if i, pass := r.innermostPass(stack); pass != nil {
			inPasses[i] += count
			if pass.System != "" {
				liftable[i] += count
			}
		}
	}
	r.Frame = &frame
	if frame.Samples < leastSamples {
		return nil
	}
	timeOf := func(samples int64) time.Duration {
		return frame.Total() * time.Duration(samples) / time.Duration(frame.Samples)
	}
	frame.DrawImage = timeOf(drawImage)
	for i := range r.Types {
		r.Types[i].Time, r.Types[i].Liftable = timeOf(inPasses[i]), timeOf(liftable[i])
	}
	names := slices.SortedFunc(maps.Keys(byFunction), func(a, b string) int {
		return cmp.Or(cmp.Compare(byFunction[b], byFunction[a]), cmp.Compare(a, b))
	})
	for _, name := range names[:min(len(names), shownFunctions)] {
		frame.Functions = append(frame.Functions, Cost{shortName(name), timeOf(byFunction[name])})
	}
	return nil
}

// stackOf returns a sample's calls, innermost first.
func stackOf(sample *profile.Sample, module string) []call {
	var stack []call
	for _, location := range sample.Location {
		for _, line := range location.Line {
			c := call{function: line.Function.Name, line: int(line.Line)}
			// A dependency's files may lie beneath the same path, but carry a version.
			if file, ok := strings.CutPrefix(line.Function.Filename, module+"/"); ok && !strings.Contains(file, "@") {
				c.file = file
			}
			stack = append(stack, c)
		}
	}
	return stack
}

// calls reports whether the caller at that level is in a call of a function whose name starts so.
func calls(stack []call, caller int, prefix string) bool {
	return caller > 0 && strings.HasPrefix(stack[caller-1].function, prefix)
}

// innermostPass returns the pass that a stack is in, and its type's index. A
// loop over emitters is thus not charged for the loop over their particles.
func (r *Result) innermostPass(stack []call) (typeIndex int, found *report.Pass) {
	for _, c := range stack {
		for i, t := range r.Types {
			for j, pass := range t.Passes {
				inside := c.file == pass.Position.File && pass.Position.Line <= c.line && c.line <= pass.EndLine
				if inside && (found == nil || pass.Position.Line > found.Position.Line) {
					typeIndex, found = i, &t.Passes[j]
				}
			}
		}
		if found != nil {
			break
		}
	}
	return typeIndex, found
}

// shortName drops the folders from a function's name: game.(*World).Step.
func shortName(function string) string {
	name, _, _ := strings.Cut(function, "[")
	return path.Base(name) + function[len(name):]
}
