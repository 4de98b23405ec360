package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/molt/molt/internal/port/report"
)

const (
	// budget is a frame at 60 frames a second.
	budget = time.Second / 60
	// A frame below this share of the budget leaves nothing for a player to notice.
	idleShare = 0.1
	// A part below this share of the frame is not worth a port for speed.
	minorShare = 0.2
	// A cause or a saving below this share of the frame is not worth naming.
	namedShare = 0.1
	// namedCauses is how many the advice names at most.
	namedCauses = 3
)

// advise fills in the advice and the next command. The types are ranked.
func (r *Result) advise() {
	var batches, cured bool
	if r.Frame != nil {
		batches, cured = r.adviseOnSpeed()
	}
	var flags []string
	if batches {
		flags = []string{"--batch-only"}
	}
	first := slices.IndexFunc(r.Types, func(t Type) bool { return t.Outcome.InECS() && t.Outcome != report.Tracked && !t.Earlier })
	switch {
	case len(r.Types) == 0:
		r.say("No per-frame loop updates many objects of one type here, so an ECS has nothing to take over and will not make this game faster. If molt has missed the frame's entry, name it with --frame.")
	case first >= 0 && r.isMinor(r.Types[first]):
		t := r.Types[first]
		r.say("If you want an ECS for its structure, start with %s: expect it to be %s.", t.Name, t.Outcome)
		if !batches && !cured {
			flags = []string{"--type", t.Name}
		}
	case first >= 0:
		t := r.Types[first]
		r.say("Port %s first: expect it to be %s%s.", t.Name, t.Outcome, r.costOf(t))
		if flags = []string{"--type", t.Name}; batches {
			flags = slices.Insert(flags, 0, "--batch")
		}
	case slices.ContainsFunc(r.Types, func(t Type) bool { return t.Earlier }):
		r.say("All that can run as systems does so already.")
	default:
		r.say("No type can run as systems as the code stands. Each blocker below gives the change that removes it.")
	}
	r.adviseOnBlocked()
	if len(flags) > 0 {
		r.Next = shellquote.Join(slices.Concat([]string{"molt", "port", "--diff"}, flags, []string{r.Target})...)
	}
}

// isMinor reports whether porting a type was measured to save little. With too few samples to tell its share,
// it goes by the share of all of Update.
func (r *Result) isMinor(t Type) bool {
	if r.Frame != nil && r.Frame.Samples < leastSamples {
		return r.Frame.share(r.Frame.Update) < minorShare
	}
	return r.Frame != nil && r.Frame.share(t.Time) < minorShare
}

// adviseOnSpeed says where the frame goes. It reports whether the batch is worth it, and whether another cure was named.
func (r *Result) adviseOnSpeed() (batches, cured bool) {
	f := r.Frame
	if used := float64(f.Total()) / float64(budget); used < idleShare {
		r.say("A frame takes %s, %s of what 60 frames a second allow. No player would notice a faster one, but it would make room for more objects and slower machines.", duration(f.Total()), percent(used))
	} else {
		r.say("A frame takes %s, %s of what 60 frames a second allow.", duration(f.Total()), percent(used))
	}
	if f.Samples < leastSamples {
		r.say("The run was too short, or its frames too quick, for a profile to tell where that goes.")
		return false, false
	}
	batches, cured = r.adviseOnCauses()
	var passes time.Duration
	for _, t := range r.Types {
		passes += t.Time
	}
	if f.share(passes) >= minorShare {
		r.say("The loops that an ECS could take over are %s of the frame, which is the most that it could save. The hybrid stage costs about what the loops do now; the gain comes with --stage full.", percent(f.share(passes)))
		return batches, cured
	}
	if !batches && !cured && len(f.Functions) > 0 {
		r.say("Look at %s first: it takes %s of the frame.", f.Functions[0].Name, percent(f.share(f.Functions[0].Time)))
	}
	if len(r.Types) > 0 {
		r.say("An ECS will not make this game faster: the loops that it could take over are %s of the frame.", percent(f.share(passes)))
	}
	return batches, cured
}

// adviseOnCauses names the costliest causes, each with its cure. All that the batch would take counts as one.
func (r *Result) adviseOnCauses() (batches, cured bool) {
	f := r.Frame
	var causes []Cause
	for _, c := range f.Causes {
		if i := slices.IndexFunc(causes, func(c Cause) bool { return c.Saving > 0 }); i >= 0 && c.Saving > 0 {
			causes[i].Time, causes[i].Saving = causes[i].Time+c.Time, causes[i].Saving+c.Saving
		} else {
			causes = append(causes, c)
		}
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Compare(b.Time, a.Time) })
	for _, c := range causes[:min(len(causes), namedCauses)] {
		if f.share(c.Time) < namedShare {
			break
		}
		words := wordsFor[c.Kind]
		cure := words.cure
		switch {
		case c.Saving > 0:
			cure = fmt.Sprintf("The batch draws the same pixels in less time: expect a frame about %.1f times as fast.", 1/(1-f.share(c.Saving)))
		case c.Blocker != nil:
			cure = fmt.Sprintf("The batch leaves its loop alone: at %s, %s.", c.Blocker.Position, c.Blocker.Reason)
			if c.Blocker.Remedy != "" {
				cure += " To change that, " + c.Blocker.Remedy + "."
			}
		}
		r.say("%s takes %s of the frame, most of all at %s. %s", words.subject, percent(f.share(c.Time)), c.Position, cure)
		batches, cured = batches || c.Saving > 0, cured || c.Saving == 0
	}
	return batches, cured
}

const byHand = "No loop that --batch rewrites makes these calls. If they are many, put the Begin and End of a batch around them (docs/drawing.md)."

var wordsFor = map[Kind]struct{ subject, cure string }{
	Sprites:  {"Drawing sprites", byHand},
	Recolors: {"Drawing sprites with colorm", byHand},
	Shapes:   {"Drawing shapes", byHand},
	Paths:    {"Drawing paths and anti-aliased shapes", "Draw each shape once, on an image, and then that image; or pass false for anti-aliasing, so that --batch takes it. Both change some pixels."},
	Text:     {"Drawing text", "From Ebitengine 2.10 on, --batch takes the text that the game's own Draw code draws. Otherwise, draw and measure text that seldom changes once, on an image, and then that image."},
	Pixels:   {"Setting single pixels", "Set them in an image.RGBA, and pass that to one WritePixels."},
	Images:   {"Making or loading images", "That happens in the frame. Make each image once and keep it; Clear one that is drawn afresh."},
	Fonts:    {"Loading fonts and their glyphs", "That happens in the frame. Make each face once and keep it, since the engine caches glyphs by face."},
	Pairs:    {"A pairwise loop", "For each object it visits all of a container. If only the near ones matter, build a near.Index before the outer loop, and range over its Around or Within here. The order and the results stay the same (docs/neighbours.md)."},
	Batched:  {"Batched drawing", "What is left is mostly the engine's copying of vertices."},
}

// adviseOnBlocked names each costly type that a blocker holds back.
func (r *Result) adviseOnBlocked() {
	for _, t := range r.Types {
		if r.Frame != nil && r.Frame.share(t.Time) >= minorShare && len(t.Blockers) > 0 {
			r.say("%s takes %s of the frame, but %s holds it at %s. That is the blocker to remove.", t.Name, percent(r.Frame.share(t.Time)), t.Blockers[0].Position, t.Outcome)
		}
	}
}

func (r *Result) costOf(t Type) string {
	if r.Frame == nil || t.Time == 0 {
		return ""
	}
	return fmt.Sprintf(", and its loops take %s of the frame", percent(r.Frame.share(t.Time)))
}

func (r *Result) say(format string, args ...any) {
	r.Advice = append(r.Advice, fmt.Sprintf(format, args...))
}

// duration gives a time in the unit that suits it, with no more digits than a profile can vouch for.
func duration(d time.Duration) string {
	value, unit := float64(d), "ns"
	for _, larger := range []string{"µs", "ms", "s"} {
		if value >= 1000 {
			value, unit = value/1000, larger
		}
	}
	if value < 10 && unit != "ns" {
		return fmt.Sprintf("%.1f %s", value, unit)
	}
	return fmt.Sprintf("%.0f %s", value, unit)
}

func percent(share float64) string {
	if share < 0.01 {
		return "under 1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
