package verify

import (
	"context"
	"regexp"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// confirmations is how many more runs of each version must bear a difference
// out, when the original does something that need not repeat. Whatever the
// odds of that, chance alone then blames a port less than once in 500.
const confirmations = 4

// confirm plays both versions again, to learn whether the trial's differences can be the original's own doing.
func (t *trial) confirm(ctx context.Context) (err error) {
	rounds := 1
	if t.startsGoroutines() || t.rangesByAddress() {
		rounds = confirmations
	}
	for round := 0; round < rounds && err == nil && t.isPortsFault(); round++ {
		err = t.repeat(ctx, round, rounds)
	}
	return err
}

func (t *trial) isPortsFault() bool {
	return len(t.differences) > 0 && t.unrepeated == nil && !t.fleeting
}

func (t *trial) repeat(ctx context.Context, round, rounds int) (err error) {
	var games cast
	defer games.close(&err)
	// Go leaves a map's order open, so a port may differ wherever another order would.
	reversed := round%2 == 1 && t.rangesByAddress()
	before, after, err := t.startBoth(ctx, &games, reversed)
	for frame, last := 1, t.Tape.Frames; frame <= last && err == nil && ctx.Err() == nil; frame++ {
		tell(t.Progress, "confirming", round*last+frame, rounds*last)
		effort := wire.None
		if frame == last {
			effort = t.lastEffort
		}
		err = games.play(t.Tape.At(frame), effort)
	}
	if err != nil {
		return err
	}
	noise, err := t.differ(t.before, before, diff.Before)
	if err != nil {
		return err
	}
	if !isDrawOrder(t.differences) && isDrawOrder(noise) {
		noise = nil
	}
	if len(noise) > 0 {
		t.unrepeated, t.byMapOrder = &noise[0], reversed
		return nil
	}
	again, err := t.differ(t.before, after, diff.After)
	t.fleeting = len(again) == 0
	return err
}

// isDrawOrder reports whether nothing differs but the order of the draws.
func isDrawOrder(differences []Difference) bool {
	return len(differences) == 1 && differences[0].Kind == Drawing && differences[0].OrderOnly
}

// needsRetry reports whether the original's own noise has ended the trial, and can be quietened.
func (t *trial) needsRetry() bool { return t.needsOneThread() || t.needsUnordered() }

func (t *trial) needsOneThread() bool {
	noisy := t.unrepeated != nil && !t.byMapOrder || t.fleeting
	return noisy && !t.oneThread && t.startsGoroutines()
}

func (t *trial) needsUnordered() bool {
	return t.unrepeated != nil && isDrawOrder(t.differences) && t.unordered == ""
}

func (t *trial) startsGoroutines() bool { return len(sighted(t.before, pin.Goroutine)) > 0 }

func (t *trial) rangesByAddress() bool { return len(sighted(t.before, pin.AddressOrder)) > 0 }

var address = regexp.MustCompile(`0x[0-9a-f]{8,}`)

func differsByAddress(d *Difference) bool {
	return d != nil && d.Before != d.After && address.ReplaceAllString(d.Before, "") == address.ReplaceAllString(d.After, "")
}

// suspicion says why the original has not repeated.
func (t *trial) suspicion() string {
	switch {
	case t.byMapOrder:
		return "it ranges over a pointer-keyed map" + at(sighted(t.before, pin.AddressOrder))
	case t.startsGoroutines() && !differsByAddress(t.unrepeated):
		return "it starts goroutines" + at(sighted(t.before, pin.Goroutine))
	}
	return "it depends on something that is not pinned, such as an address or the process id"
}
