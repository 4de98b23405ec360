package verify_test

import (
	"context"
	"fmt"
	"log"

	"github.com/molt/molt/internal/verify"
)

func ExampleRun() {
	report, err := verify.Run(context.Background(), verify.Options{Before: "./mygame", After: "./ported"})
	if err != nil {
		log.Fatal(err)
	}
	if report.Verdict != verify.Same {
		log.Fatal(report)
	}
}

func ExampleReport_String() {
	report := &verify.Report{Verdict: verify.Different, Frame: 306, Change: verify.Change{Statements: 12, Ran: 9}, Differences: []verify.Difference{
		{Kind: verify.State, Path: "Game.bullets[17].y", Before: "41.5", After: "42"},
		{Kind: verify.Rand, Path: "random numbers drawn", Before: "2", After: "3"},
	}}
	fmt.Print(report)
	// Output:
	// different: frame 306, Game.bullets[17].y, 41.5 before and 42 after
	//
	// Also in that frame
	//   random numbers drawn, 2 before and 3 after
	//
	// 9 of 12 changed statements ran (75%).
}
