package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/molt/molt/internal/vet"
)

func newVetCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "vet [TARGET]",
		Short: "Find the mistakes that break ECS code silently",
		Long: "Vet checks the module of TARGET, a folder or an import path; the default is this folder.\n" +
			"It exits with 1 if it finds something. Its checks:\n" + listChecks(),
		Example: `  molt vet ./mygame
  go vet -vettool="$(which molt)" ./...    the same checks, on the packages you name`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			findings, err := vet.Check(cmd.Context(), strings.TrimSuffix(targetOrHere(args), "/..."))
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(cmd, map[string][]vet.Finding{"findings": findings})
			} else {
				for _, f := range findings {
					f.File = shortPath(f.File)
					fmt.Fprintln(cmd.OutOrStdout(), f)
				}
			}
			if err == nil && len(findings) > 0 {
				return exitError{status: 1}
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}

func listChecks() string {
	var text strings.Builder
	for _, check := range vet.Analyzers() {
		fmt.Fprintf(&text, "\n  %-13s %s", check.Name, strings.TrimPrefix(check.Doc, "report "))
	}
	return text.String()
}

// shortPath names a file beneath the current folder from there.
func shortPath(file string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, file); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return file
}

// serveGoVet takes over the process if the go command has started it as a -vettool.
func serveGoVet() {
	args := os.Args[1:]
	if len(args) == 0 {
		return
	}
	unit := strings.HasSuffix(args[len(args)-1], "vet.cfg")
	if unit || args[0] == "-V=full" || args[0] == "-flags" {
		unitchecker.Main(vet.Analyzers()...)
	}
}
