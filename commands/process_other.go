//go:build !linux

package commands

func readProcessUsage() processUsage { return processUsage{} }
