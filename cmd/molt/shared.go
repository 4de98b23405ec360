package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"
)

const (
	targetHelp = "TARGET is the folder or the import path of the game's main package. An import\npath may end in @VERSION."
	frameHelp  = "the function `FUNC` that runs one frame, such as Game.Update, if molt cannot find it"
)

func oneTarget(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one game, such as . for this folder, but got %d; see %s --help", cmd.Name(), len(args), cmd.CommandPath())
	}
	return nil
}

func targetOrHere(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

var completeFolder = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
