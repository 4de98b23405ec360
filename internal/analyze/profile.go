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

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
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

func (c call) position() report.Position { return report.Position{File: c.file, Line: c.line} }

// A sample is a stack that the profiler saw inside a frame, and how often.
type sample struct {
	stack  []call // innermost first
	own    int    // the innermost of the game's own functions
	inDraw bool
	count  int
}

// attribute shares the frame's time out among passes and functions, as a CPU profile of the game does.
func (r *Result) attribute(frame Frame, cpuProfile []byte, module string, text *source) error {
	parsed, err := profile.ParseData(cpuProfile)
	if err != nil {
		return fmt.Errorf("reading the CPU profile: %w", err)
	}
	samples := samplesInFrames(parsed, module, frame.Draw > frame.Update)
	var drawSamples int
	for i, s := range samples {
		frame.Samples += s.count
		if samples[i].inDraw = s.inDraw && frame.Draw > 0; samples[i].inDraw {
			drawSamples += s.count
		}
	}
	r.Frame = &frame
	if frame.Samples < leastSamples {
		return nil
	}
	byFunction := map[string]time.Duration{}
	causes := tally{source: text, lines: map[causeKey]map[report.Position]time.Duration{}}
	for _, s := range samples {
		// Update and Draw were clocked apart, so no part comes out larger than its whole.
		whole, among := frame.Update, frame.Samples-drawSamples
		if s.inDraw {
			whole, among = frame.Draw, drawSamples
		}
		cost := whole * time.Duration(s.count) / time.Duration(among)
		byFunction[s.stack[s.own].function] += cost
		if s.calls(load.Ebitengine + ".(*Image).DrawImage") {
			frame.DrawImage += cost
		}
		kind := causes.add(s, cost)
		switch t, pass := r.innermostPass(s.stack); {
		case pass == nil || kind != "" || s.inEngine():
		case pass.System != "":
			t.Time, t.Liftable = t.Time+cost, t.Liftable+cost
		case !s.inDraw: // a loop that draws would stay as it is, whatever blocker is removed
			t.Time += cost
		}
	}
	frame.Causes = causes.causes()
	names := slices.SortedFunc(maps.Keys(byFunction), func(a, b string) int {
		return cmp.Or(cmp.Compare(byFunction[b], byFunction[a]), cmp.Compare(a, b))
	})
	for _, name := range names[:min(len(names), shownFunctions)] {
		frame.Functions = append(frame.Functions, Cost{shortName(name), byFunction[name]})
	}
	return nil
}

// samplesInFrames leaves out the work of the collector, and of the engine between frames. The stack
// of another goroutine shows neither Update nor Draw, so its samples count for whichever takes longer.
func samplesInFrames(p *profile.Profile, module string, drawIsLonger bool) []sample {
	var samples []sample
	for _, seen := range p.Sample {
		s := sample{stack: stackOf(seen, module), count: int(seen.Value[0]), inDraw: drawIsLonger}
		s.own = slices.IndexFunc(s.stack, func(c call) bool { return c.file != "" })
		if s.own < 0 || s.count == 0 || s.calls(load.Ebitengine+".RunGame") {
			continue
		}
		for _, c := range s.stack {
			if c.file != "" && (strings.HasSuffix(c.function, ".Draw") || strings.HasSuffix(c.function, ".Update")) {
				s.inDraw = strings.HasSuffix(c.function, ".Draw") // the outermost one decides
			}
		}
		samples = append(samples, s)
	}
	return samples
}

// calls reports whether the game's own code is in a call of a function whose name has the prefix.
func (s sample) calls(prefix string) bool {
	return s.own > 0 && strings.HasPrefix(s.stack[s.own-1].function, prefix)
}

// inEngine reports whether the game is waiting for Ebitengine, whose work no ECS takes over.
func (s sample) inEngine() bool {
	return slices.ContainsFunc(s.stack[:s.own], func(c call) bool { return strings.HasPrefix(c.function, load.Ebitengine) })
}

func stackOf(seen *profile.Sample, module string) []call {
	var stack []call
	for _, location := range seen.Location {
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

// innermostPass returns the pass that a stack is in, and its type. A
// loop over emitters is thus not charged for the loop over their particles.
func (r *Result) innermostPass(stack []call) (owner *Type, found *report.Pass) {
	for _, c := range stack {
		for i, t := range r.Types {
			for j, pass := range t.Passes {
				if (span{pass.Position, pass.EndLine}).holds(c) && (found == nil || pass.Position.Line > found.Position.Line) {
					owner, found = &r.Types[i], &t.Passes[j]
				}
			}
		}
		if found != nil {
			break
		}
	}
	return owner, found
}

// shortName drops the folders from a function's name: game.(*World).Step.
func shortName(function string) string {
	name, _, _ := strings.Cut(function, "[")
	return path.Base(name) + function[len(name):]
}
