// Package browser tests the browser app in real browsers, with real key, touch and text events.
package browser
