// Package search looks for input that makes a game run given code.
//
// Runs repeat exactly, so a play that has reached new code can be replayed up
// to that frame and continued in another way. The search keeps such plays, and
// spends most on those that have cost least and lead nearest to a goal.
package search

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/molt/molt/internal/verify/internal/cover"
	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/live"
)

// Options says what to look for, and for how long.
type Options struct {
	// Start starts one side's game.
	Start func(ctx context.Context, side int) (*live.Process, error)
	// Goals are the blocks to reach, each with its worth. Frontier holds those that lie near one.
	Goals    map[cover.Block]int
	Frontier map[cover.Block]bool
	Seed     uint64
	Taboos   input.Taboos
	// The search ends after Budget, or after Patience frames that reach no new block.
	Budget   time.Duration
	Patience int
	// Progress is told the worth of the goals that have been reached, and of all.
	Progress func(reached, total int)
}

// A Play is some input, and what it made a game do.
type Play struct {
	Tape       input.Tape
	Milestones []Milestone
	RandSum    uint64 // of all the random numbers that the port drew
	Listens    bool   // the game has asked about input
	ending     *live.Ending
}

// A Milestone says that by a frame, a block had run in a number of frames.
type Milestone struct {
	cover.Block
	Frame, Count int
}

// A Result holds few tapes that reach all the goals that were reached, and one for each way in which the game ended.
type Result struct {
	Tapes         []input.Tape
	Plays, Frames int // that the search tried
}

const (
	// round is how many plays are tried at once. It is fixed so that the search is the same on every machine.
	round = 4
	// startCost is what starting a game costs, in frames.
	startCost = 200
	// sequel is for how many frames a play goes on after it has reached something new.
	sequel = 300
	// A game that takes no input gets one in so many of the frames, since it can only repeat itself.
	waitingShare = 10
	// Only so many starts are kept from one play, and endings from all.
	maxStarts, maxEndings = 6, 3
	// From this count on, a block that runs more often shows only that time passes.
	commonCount = 256
)

// A start is a play to continue.
type start struct {
	tape         input.Tape
	merit, spent int
}

type searcher struct {
	Options
	Result
	rand        *rand.Rand
	deadline    time.Time
	starts      []*start
	counts      map[cover.Block]int // the highest that each has had
	open        map[cover.Block]int // the goals yet to be reached
	finds       []Play
	endings     map[string]input.Tape
	drawsPurely bool // see tryWithoutDraw
	listens     bool // the game has asked about input in some play
	lastNew     int  // Frames when a block was last reached for the first time
}

// Run searches, starting from a play that is known.
func Run(ctx context.Context, options Options, known Play) (Result, error) {
	s := &searcher{
		Options: options, rand: rand.New(rand.NewPCG(options.Seed, 2)), deadline: time.Now().Add(options.Budget),
		starts: []*start{{merit: 8, spent: startCost}}, counts: map[cover.Block]int{}, open: maps.Clone(options.Goals), endings: map[string]input.Tape{},
	}
	s.Progress(0, worth(s.Goals))
	if err := s.tryWithoutDraw(ctx, known); err != nil {
		return Result{}, err
	}
	if s.learn(known); !s.listens {
		if err := s.wait(ctx, known); err != nil {
			return Result{}, err
		}
	}
	for s.listens && len(s.open) > 0 && time.Now().Before(s.deadline) && s.Frames-s.lastNew < s.Patience {
		s.Progress(worth(s.Goals)-worth(s.open), worth(s.Goals))
		if err := s.playRound(ctx); err != nil {
			return Result{}, err
		}
	}
	s.Tapes = s.fewest()
	for _, ending := range slices.Sorted(maps.Keys(s.endings)) {
		s.Tapes = append(s.Tapes, s.endings[ending])
	}
	return s.Result, nil
}

func worth(goals map[cover.Block]int) (sum int) {
	for _, n := range goals {
		sum += n
	}
	return sum
}

func (s *searcher) playRound(ctx context.Context) error {
	var attempts [round]*attempt
	for i := range attempts {
		attempts[i] = s.plan()
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, a := range attempts {
		group.Go(func() error { return s.play(ctx, a) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, a := range attempts {
		if s.count(a); s.learn(a.Play) {
			a.from.spent /= 2
		}
	}
	return nil
}

func (s *searcher) count(a *attempt) { s.Plays, s.Frames = s.Plays+1, s.Frames+a.Tape.Frames }

// wait plays a game that takes no input for longer, which is all that can be tried.
func (s *searcher) wait(ctx context.Context, known Play) error {
	for _, side := range []int{diff.After, diff.Before} {
		if s.goalsOn(side) == 0 {
			continue
		}
		a := &attempt{Play: Play{Tape: known.Tape.Cut(known.Tape.Frames)}, player: input.NewGenerator(s.Seed, s.Taboos), side: side, until: s.Patience / waitingShare}
		if err := s.play(ctx, a); err != nil {
			return err
		}
		s.count(a)
		s.learn(a.Play)
	}
	return nil
}

func (s *searcher) goalsOn(side int) (n int) {
	for goal := range s.open {
		if goal.Side == side {
			n++
		}
	}
	return n
}

// plan chooses where the next play starts, how it goes on, and on which side.
func (s *searcher) plan() *attempt {
	from := slices.MinFunc(s.starts, func(a, b *start) int { return cmp.Compare(a.spent*b.merit, b.spent*a.merit) })
	frames := from.tape.Frames
	if s.rand.IntN(4) == 0 {
		// What was new may have been the player's death.
		frames -= s.rand.IntN(min(frames, sequel) + 1)
	}
	a := &attempt{from: from, until: frames + max(frames/2, sequel<<[]int{0, 0, 0, 1, 2, 3, 5}[s.rand.IntN(7)])}
	from.spent += startCost + a.until
	a.Tape = from.tape.Cut(frames)
	taboos := s.Taboos
	if s.rand.IntN(8) == 0 {
		taboos = input.Taboos{}
	}
	a.player = input.Vary(s.rand, taboos, a.Tape.At(frames))
	// Most goals are the port's, but a statement that it has dropped runs only in the original.
	goals := slices.SortedFunc(maps.Keys(s.open), func(a, b cover.Block) int { return a.Side - b.Side })
	a.side = goals[s.rand.IntN(len(goals))].Side
	return a
}

// learn keeps what is new in a play, and reports whether that includes a block.
func (s *searcher) learn(p Play) (newBlock bool) {
	s.listens = s.listens || p.Listens
	merits, found := map[int]int{}, false
	for _, m := range p.Milestones {
		if m.Count <= s.counts[m.Block] {
			continue
		}
		merit := 1
		if s.counts[m.Block] == 0 {
			merit, newBlock, s.lastNew = 8, true, s.Frames
		} else if m.Count > commonCount && !s.Frontier[m.Block] {
			merit = 0
		}
		if s.Frontier[m.Block] {
			merit *= 4
		}
		s.counts[m.Block], merits[m.Frame], found = m.Count, max(merits[m.Frame], merit), found || s.open[m.Block] > 0
		delete(s.open, m.Block)
	}
	if found {
		s.finds = append(s.finds, p)
	}
	if p.ending != nil {
		if _, known := s.endings[p.ending.String()]; !known && len(s.endings) < maxEndings {
			s.endings[p.ending.String()] = p.Tape
		}
		delete(merits, p.Tape.Frames)
	}
	frames := slices.SortedFunc(maps.Keys(merits), func(a, b int) int { return cmp.Or(merits[b]-merits[a], b-a) })
	for _, frame := range frames[:min(len(frames), maxStarts)] {
		if merits[frame] > 0 {
			s.starts = append(s.starts, &start{p.Tape.Cut(frame), merits[frame], startCost + frame})
		}
	}
	return newBlock
}

// fewest picks the find that reaches most goals, again and again, and cuts each a little after its last goal.
func (s *searcher) fewest() (tapes []input.Tape) {
	for open := maps.Clone(s.Goals); ; {
		var best Play
		var reached []Milestone
		for _, find := range s.finds {
			goals := slices.DeleteFunc(slices.Clone(find.Milestones), func(m Milestone) bool { return m.Count > 1 || open[m.Block] == 0 })
			if len(goals) > len(reached) {
				best, reached = find, goals
			}
		}
		if len(reached) == 0 {
			return tapes
		}
		for _, m := range reached {
			delete(open, m.Block)
		}
		tapes = append(tapes, best.Tape.Cut(min(best.Tape.Frames, reached[len(reached)-1].Frame+sequel)))
	}
}
