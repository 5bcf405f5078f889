// Package rules tests the import rules that keep the architecture simple.
package rules
