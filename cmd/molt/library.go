package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/molt/molt/convert/migrate"
)

func newLibraryCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "library FOLDER",
		Short: "Copy the packages of molt that a game imports into it",
		Long: `Library brings a game's third_party/molt in line with the game's imports, and
with this version of molt. Port does that too; run this after you import another of
molt's packages by hand. It replaces only files that git holds unchanged.`,
		Example:           `  molt library .`,
		Args:              oneTarget,
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			changes, err := migrate.Library(cmd.Context(), args[0])
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%d files changed.\n", len(changes))
			}
			return err
		},
	}
}
