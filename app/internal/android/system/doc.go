// Package system asks Android's Java side for what Go cannot get by itself.
package system
