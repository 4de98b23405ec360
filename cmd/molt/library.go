package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/molt/molt/internal/migrate"
)

func newLibraryCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "library [FOLDER]",
		Short: "Copy the parts of molt that a game uses into it",
		Long: `Library brings a game's third_party/molt in line with the game's code, and with
this version of molt. Port does that too; run this when the compiler misses a package
or a name of molt's. It replaces no file that you have edited.`,
		Example: `  molt library
  molt library ./mygame`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			changes, err := migrate.Library(cmd.Context(), targetOrHere(args))
			if err != nil {
				return err
			}
			summary := "Nothing to change."
			if len(changes) > 0 {
				summary = "Brought third_party/molt up to date. Commit it with the game."
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), summary)
			return err
		},
	}
}
