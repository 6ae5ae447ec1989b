package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pi-auto/internal/jsonc"
)

type namedValue interface {
	jsonc.Enum
	fmt.Stringer
}

// enumValue lets a flag set one of a few names.
type enumValue struct{ namedValue }

func (v enumValue) Set(text string) error { return v.UnmarshalText([]byte(text)) }

func (enumValue) Type() string { return "NAME" }

// enumFlag adds a flag whose help and shell completion list its choices.
func enumFlag(command *cobra.Command, value namedValue, name, usage string) {
	flag := command.Flags().VarPF(enumValue{value}, name, "", usage+": "+strings.Join(value.Names(), ", "))
	flag.DefValue = ""
	// It fails only for a flag that is missing or has a completion already.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(value.Names(), cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) addThinkingFlag(command *cobra.Command) {
	enumFlag(command, &a.thinking, "thinking", "the session's level (default medium)")
}
