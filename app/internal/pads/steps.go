package pads

// step asks for one control.
type step struct {
	target, ask, use string
	// skips is how many further steps go with it, since a pad that lacks this control lacks those too.
	skips int
}

// steps begin with A, which from then on skips. So the pad alone gets through them.
var steps = []step{
	{"a", "Press A, the bottom button", "It dashes, and chooses in menus.", 0},
	{"b", "Press B, the right button", "It goes back in menus.", 0},
	{"x", "Press X, the left button", "It drops a decoy.", 0},
	{"y", "Press Y, the top button", "It sends the drones.", 0},
	{"leftx", "Push the left stick right", "It flies the ship.", 1},
	{"lefty", "Push the left stick down", "It flies the ship.", 0},
	{"dpup", "Press up on the D-pad", "It flies the ship too.", 3},
	{"dpdown", "Press down on the D-pad", "It flies the ship too.", 0},
	{"dpleft", "Press left on the D-pad", "It flies the ship too.", 0},
	{"dpright", "Press right on the D-pad", "It flies the ship too.", 0},
	{"rightx", "Push the right stick right", "It aims. Without it the guns aim by themselves.", 1},
	{"righty", "Push the right stick down", "It aims.", 0},
	{"leftshoulder", "Press the left shoulder button", "It drops a decoy too.", 0},
	{"rightshoulder", "Press the right shoulder button", "It dashes too.", 0},
	{"lefttrigger", "Pull the left trigger", "It drops a decoy too.", 0},
	{"righttrigger", "Pull the right trigger", "It dashes too.", 0},
	{"back", "Press Back or Select", "It opens the drone bay.", 0},
	{"start", "Press Start", "It pauses.", 0},
}

// The steps from firstMove up to afterMove are those for the two ways to fly.
const firstMove, afterMove = 4, 10

func (s step) wantsAxis() bool {
	_, isAxis := axisTargets[s.target]
	return isAxis
}
