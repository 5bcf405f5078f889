// Package packaging tests the steps and manifests that make packages, as far as Linux can.
package packaging
