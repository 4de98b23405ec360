package analyze

import (
	"fmt"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"
)

const (
	// budget is a frame at 60 frames a second.
	budget = time.Second / 60
	// A frame below this share of the budget leaves nothing for a player to notice.
	idleShare = 0.1
	// A part below this share of the frame is not worth a port for speed.
	minorShare = 0.2
)

// advise fills in the advice and the next command. The types are ranked.
func (r *Result) advise() {
	if len(r.Types) == 0 {
		r.say("No per-frame loop updates many objects of one type here, so an ECS has nothing to take over and will not make this game faster. If molt has missed the frame's entry, name it with --frame.")
		return
	}
	var flags []string
	if r.Frame != nil {
		flags = r.adviseOnSpeed()
	}
	first := slices.IndexFunc(r.Types, func(t Type) bool { return t.Outcome.InECS() && !t.Earlier })
	switch {
	case first >= 0:
		t := r.Types[first]
		r.say("Port %s first: expect it to be %s%s.", t.Name, t.Outcome, r.costOf(t))
		flags = append(flags, "--type", t.Name)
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

// adviseOnSpeed says what a port would do for the frame, and returns the flags that gain the most.
func (r *Result) adviseOnSpeed() (flags []string) {
	f := r.Frame
	var passes time.Duration
	for _, t := range r.Types {
		passes += t.Time
	}
	used := float64(f.Total()) / float64(budget)
	switch {
	case used < idleShare:
		r.say("An ECS will not make this game faster in any way that a player sees: a frame takes %s, %s of what 60 frames a second allow. Port it for its structure, or to make room for many more objects.", duration(f.Total()), percent(used))
	case f.Samples < leastSamples:
		r.say("A frame takes %s, but the run was too short to tell where that goes.", duration(f.Total()))
	case f.share(passes) < minorShare:
		r.say("An ECS will not make this game faster: the loops that it could take over are %s of a frame of %s.", percent(f.share(passes)), duration(f.Total()))
	default:
		r.say("The loops that an ECS could take over are %s of a frame of %s, which is the most that it could save. The hybrid stage costs about what the loops do now; the gain comes with --stage full.", percent(f.share(passes)), duration(f.Total()))
	}
	if f.share(f.DrawImage) >= minorShare {
		r.say("Calls of DrawImage take %s of the frame. No ECS changes that; batching them does, with --batch.", percent(f.share(f.DrawImage)))
		return []string{"--batch"}
	}
	if len(f.Functions) > 0 && f.share(passes) < minorShare && used >= idleShare {
		r.say("Look at %s first: it takes %s of the frame.", f.Functions[0].Name, percent(f.share(f.Functions[0].Time)))
	}
	return nil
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
