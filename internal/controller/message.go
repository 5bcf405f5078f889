package controller

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// order is a message from a phone, as JSON. It names no seat: the link that it came by says whose it is.
type order struct {
	Do string

	// Token is the secret that a browser has made up to be known by. Like Proof it is in base64.
	Token, Proof  []byte
	Name          string
	Hull          game.Hull
	Ready, Assist bool
	// X and Y are the stick, each from -1 to 1.
	X, Y   float64
	Roll   uint32
	Choice uint8
	Key    string
}

type token [16]byte

func parseOrder(message []byte) (order, error) {
	var o order
	decoder := json.NewDecoder(bytes.NewReader(message))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&o); err != nil {
		return order{}, err
	}
	if decoder.InputOffset() != int64(len(message)) {
		return order{}, errors.New("there is more after the message")
	}
	return o, nil
}

// reply is a message to a phone, with one field set. Each makes those before it obsolete.
type reply struct {
	Challenge *challenge `json:"challenge,omitempty"`
	Screen    *screen    `json:"screen,omitempty"`
	End       *end       `json:"end,omitempty"`
}

func (r reply) encode() []byte {
	message, _ := json.Marshal(r) // none of its types can fail
	return message
}

// challenge asks for the hello again, with a proof of the password. Room is the ID, which salts its key.
type challenge struct {
	Room  uint64 `json:"room,string"`
	Nonce []byte `json:"nonce"`
}

// end is a link's last message. The page acts on Why, and shows Text.
type end struct {
	Why  string `json:"why"`
	Text string `json:"text"`
}

func refused(text string) *end { return &end{"refused", sentence(text)} }

var (
	endLeft     = &end{"left", "You have left the room."}
	endReplaced = &end{"replaced", "This controller is now open in another tab."}
	endKicked   = &end{"kicked", "The host removed this controller from the room."}
	endRemoved  = &end{"removed", "Your pilot was taken out of the room."}
	endGone     = &end{"gone", "The host has left the room. Join again when it has opened another."}
	endGarbled  = &end{"garbled", "The host did not understand this page. Reload it."}
	endFlooded  = &end{"garbled", "This page sent too much too fast. Reload it."}
	endPassword = &end{"password", "The password is wrong. Ask the host for it."}
	endGuesses  = &end{"password", "There were too many wrong passwords. Wait a minute and try again."}
	endClosed   = refused("The host has closed the room to newcomers. Ask them to open it.")
	endFull     = refused(fmt.Sprintf("No seat is free: that would make %d pilots, and the room has %d seats.",
		session.Seats+1, session.Seats))
)
