package probe

import "github.com/molt/molt/internal/verify/internal/harness/probe/wire"

// Reached holds a flag for each block of the game's statements, which the block sets when it runs.
var Reached [wire.MaxBlocks]bool

// Outcome notes how a watched comparison has come out, and passes that on.
func Outcome(block int, holds bool) bool {
	if holds {
		Reached[block+wire.WasTrue] = true
	} else {
		Reached[block+wire.WasFalse] = true
	}
	return holds
}

// disagreements counts them for each watched comparison, by its first block.
var disagreements [wire.MaxBlocks]uint8

// Twins is Outcome for a comparison that stands for another of the original.
func Twins(block int, holds, originalHolds bool) bool {
	if holds != originalHolds {
		Reached[block+wire.Disagreed] = true
		// The count wraps at 256.
		switch disagreements[block]++; disagreements[block] {
		case 16:
			Reached[block+wire.Disagreed+1] = true
		case 0:
			Reached[block+wire.Disagreed+2] = true
		}
	}
	return Outcome(block, holds)
}

// framesRun counts the frames in which each block has run.
var framesRun []int

func takeMilestones() (milestones []wire.Milestone) {
	if framesRun == nil {
		framesRun = make([]int, config.Blocks)
	}
	for block, reached := range Reached[:config.Blocks] {
		if !reached {
			continue
		}
		Reached[block] = false
		framesRun[block]++
		if n := framesRun[block]; n&(n-1) == 0 {
			milestones = append(milestones, wire.Milestone{Block: block, Frames: n})
		}
	}
	return milestones
}
