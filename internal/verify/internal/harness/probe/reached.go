package probe

import "github.com/molt/molt/internal/verify/internal/harness/probe/wire"

// Reached holds a flag for each block of the game's statements, which the block sets when it runs.
var Reached [wire.MaxBlocks]bool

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
