//go:build !linux && !darwin && !windows

package netif

import "errors"

func listRestricted() ([]adapter, error)  { return nil, errors.ErrUnsupported }
func readTraits([]adapter) map[int]traits { return nil }
